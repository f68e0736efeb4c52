"""Where a model is served, and with which key."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from runner.errors import RunError

Api = Literal["openai", "anthropic", "gemini"]


class _Vendor(NamedTuple):
    url: str
    url_variable: str
    key_variable: str


VENDORS: dict[Api, _Vendor] = {
    "openai": _Vendor("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
    "anthropic": _Vendor("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY"),
    "gemini": _Vendor(
        "https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"
    ),
}
_VERSION = r"/v\d\w*"


@dataclass(frozen=True)
class Endpoint:
    api: Api
    base_url: str
    key: str = field(repr=False)

    @classmethod
    def resolve(
        cls, api: Api, base_url: str | None, key_variable: str | None, needs_key: bool = True
    ) -> "Endpoint":
        """The endpoint that the options name.

        Raises RunError for a bad address or a missing key. A loopback server needs no key.
        """
        vendor = VENDORS[api]
        url = (base_url or os.environ.get(vendor.url_variable) or vendor.url).rstrip("/")
        host = _host_of(url)
        variable = key_variable or vendor.key_variable
        key = os.environ.get(variable, "").strip()
        if needs_key and not key and (key_variable or not _is_loopback(host)):
            raise RunError(
                f"{variable} is not set. Export the key for {host} in it, or name another variable "
                "with --key-env. For a server that needs no key, any value will do."
            )
        if not re.fullmatch(r"[!-~]*", key):
            raise RunError(f"{variable} holds spaces or odd characters. Export only the key.")
        return cls(api, url, key)

    def url_for(self, path: str) -> str:
        """The endpoint's address for a path.

        A client's path starts with a version, which the base URL may have, or replace.
        """
        own_path = urlsplit(self.base_url).path
        has_version = re.search(f"{_VERSION}$", own_path) or (self.api == "openai" and own_path)
        return self.base_url + (re.sub(f"^{_VERSION}", "", path) if has_version else path)

    @property
    def headers(self) -> dict[str, str]:
        if not self.key:
            return {}
        if self.api == "openai":
            return {"Authorization": f"Bearer {self.key}"}
        return {"x-api-key" if self.api == "anthropic" else "x-goog-api-key": self.key}

    def scrub(self, data: bytes) -> bytes:
        """The content without the key.

        Servers quote keys in their errors. One as short as a word is a placeholder.
        """
        return data.replace(self.key.encode(), b"[key]") if len(self.key) > 8 else data


def _host_of(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_plain = parts.port != 0 and not (parts.username or parts.query or parts.fragment)
        if parts.scheme in ("http", "https") and parts.hostname and is_plain:
            return parts.hostname
    except ValueError:
        pass
    # The address is not repeated, since it may hold a key.
    raise RunError(
        "--base-url must look like https://host/v1, with no password or query. "
        "A key belongs in an environment variable."
    )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
