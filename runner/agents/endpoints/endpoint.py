"""Where a model is served, and with which credentials."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from runner.agents.endpoints.headers import CREDENTIALS, expanded, is_secret, read_headers
from runner.errors import RunError
from workspaces.network import is_loopback

Api = Literal["openai", "anthropic", "gemini"]


class _Vendor(NamedTuple):
    """A vendor's address, and the variables that its own clients read."""

    url: str
    url_variable: str
    key_variable: str
    key_header: str
    headers_variable: str = ""
    bearer_variable: str = ""


VENDORS: dict[Api, _Vendor] = {
    "openai": _Vendor(
        "https://api.openai.com/v1",
        "OPENAI_BASE_URL",
        "OPENAI_API_KEY",
        "authorization",
        "OPENAI_CUSTOM_HEADERS",
    ),
    "anthropic": _Vendor(
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_API_KEY",
        "x-api-key",
        "ANTHROPIC_CUSTOM_HEADERS",
        "ANTHROPIC_AUTH_TOKEN",
    ),
    "gemini": _Vendor(
        "https://generativelanguage.googleapis.com",
        "GOOGLE_GEMINI_BASE_URL",
        "GEMINI_API_KEY",
        "x-goog-api-key",
    ),
}
_VERSION = r"/v\d\w*"


@dataclass(frozen=True)
class Endpoint:
    """A model's address, and the `headers` that go with each request, its key among them."""

    api: Api
    base_url: str
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def resolve(
        cls,
        api: Api,
        base_url: str | None,
        key_variable: str | None,
        needs_key: bool = True,
        header_lines: Sequence[str] = (),
    ) -> "Endpoint":
        """The endpoint that the options name.

        Raises RunError for a bad address or a missing key. A loopback server needs no key.
        """
        vendor = VENDORS[api]
        url = (base_url or os.environ.get(vendor.url_variable) or vendor.url).rstrip("/")
        host = _host_of(url)
        if not needs_key:
            return cls(api, url)
        own = read_headers(map(expanded, header_lines), "--header")
        # What is exported for the vendor's own key must not go to whoever has another.
        headers = own if key_variable else _exported(vendor, own)
        if key_variable or not (is_loopback(host) or headers.keys() & CREDENTIALS):
            key = _required(key_variable or vendor.key_variable, host)
            headers = _as_header(vendor.key_header, key) | headers
        return cls(api, url, headers)

    def url_for(self, path: str, query: Mapping[str, str] | None = None) -> str:
        """The endpoint's address for a path.

        A client's path starts with a version, which the base URL may have, or replace.
        """
        base = urlsplit(self.base_url)
        own_path = base.path.rstrip("/")
        has_version = re.search(f"{_VERSION}$", own_path) or (self.api == "openai" and own_path)
        path = own_path + (re.sub(f"^{_VERSION}", "", path) if has_version else path)
        merged = {**(query or {}), **dict(parse_qsl(base.query, keep_blank_values=True))}
        return base._replace(path=path, query=urlencode(merged)).geturl()

    def scrub(self, data: bytes) -> bytes:
        """The content without the secrets.

        Servers quote keys in their errors. One as short as a word is a placeholder.
        """
        for secret in self._secrets:
            data = data.replace(secret, b"[key]") if len(secret) > 8 else data
        return data

    @cached_property
    def _secrets(self) -> list[bytes]:
        values = (value for name, value in self.headers.items() if is_secret(name))
        return [value.split()[-1].encode() for value in values]


def _exported(vendor: _Vendor, own: dict[str, str]) -> dict[str, str]:
    """The user's own headers, over those of the vendor's variables. Only one login is sent."""
    lines = os.environ.get(vendor.headers_variable, "").splitlines()
    extra = read_headers(lines, vendor.headers_variable)
    if own.keys() & CREDENTIALS:
        return extra | own
    key = _as_header(vendor.key_header, _key_in(vendor.key_variable))
    return (key or _as_header("authorization", _key_in(vendor.bearer_variable))) | extra | own


def _as_header(name: str, key: str) -> dict[str, str]:
    return {name: f"Bearer {key}" if name == "authorization" else key} if key else {}


def _key_in(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise RunError(f"{variable} holds spaces or odd characters. Export only the key.")
    return key


def _required(variable: str, host: str) -> str:
    if key := _key_in(variable):
        return key
    raise RunError(
        f"{variable} is not set. Export the key for {host} in it, or name another variable "
        "with --key-env. For a server that needs no key, any value will do."
    )


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        has_secret = parts.username or any(is_secret(name) for name, _ in parse_qsl(parts.query))
        is_plain = parts.port != 0 and not (has_secret or parts.fragment)
        if parts.scheme in ("http", "https") and parts.hostname and is_plain:
            return parts.hostname
    except ValueError:
        pass
    # The address is not repeated, since it may hold a key.
    raise RunError(
        "--base-url must look like https://host/v1, with no password or key in it. "
        "A key belongs in an environment variable."
    )
