"""Where the user's own npm looks for packages, and with which credentials."""

import base64
import json
import os
import re
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import httpx

from workspaces.errors import WorkspaceError
from workspaces.network import trusted
from workspaces.relay.packages.asking import ask_installer
from workspaces.relay.packages.ecosystem import Declined
from workspaces.relay.packages.upstream import is_remote, same_origin

_PREFIX = "npm_config_"
_VARIABLE = re.compile(r"\$\{([^${}?]+)(\?)?\}")


@dataclass(frozen=True)
class NpmSettings:
    """The user's npm settings, by npm's names for them."""

    values: Mapping[str, Any] = field(repr=False)

    @classmethod
    def read(cls) -> Self:
        """Ask npm for its defaults and its files. It hides credentials, so read the files too."""
        quiet = {f"{_PREFIX}update_notifier": "false", f"{_PREFIX}logs_max": "0"}
        shown = ask_installer(["npm", "config", "list", "--json"], quiet)
        variables = _variables()
        places = {"userconfig": "~/.npmrc"} | shown | variables
        files = [_npmrc(places.get(name)) for name in ("globalconfig", "userconfig")]
        return cls(shown | files[0] | files[1] | variables)

    def registry(self, package: str) -> str:
        """The address of the registry that has a package, with a final slash."""
        scope = package.rpartition("/")[0]
        address = self.values.get(f"{scope}:registry") or self.values.get("registry")
        if not address:
            raise Declined(404, "The relay knows no npm registry: its machine has no npm.")
        if not is_remote(address):
            raise WorkspaceError("npm's registry is no http or https address")
        return f"{address.rstrip('/')}/"

    def credentials(self, package: str, address: str) -> dict[str, str]:
        """The header that opens an address of a package. A registry's goes to no other host."""
        url, registry = httpx.URL(address), httpx.URL(self.registry(package))
        if same_origin(url, registry):
            login = _basic(f"{registry.username}:{registry.password}") if registry.userinfo else ""
            found = self._set_for(url) or self._set_for(registry) or login
        else:
            found = self._set_for(url) if url.scheme == "https" else ""
        return {"Authorization": found} if found else {}

    def trust(self) -> ssl.SSLContext:
        """The certificates that npm would accept."""
        inline = self.values.get("ca") or []
        text = inline if isinstance(inline, str) else "\n".join(inline)
        try:
            if file := self.values.get("cafile"):
                context = ssl.create_default_context(cafile=Path(file).expanduser())
            elif text not in ("", "null"):
                context = ssl.create_default_context(cadata=text.replace("\\n", "\n"))
            else:
                context = trusted()
        except OSError as error:
            raise WorkspaceError(f"npm's cafile or ca cannot be read: {error}") from error
        if self.values.get("strict-ssl") in (False, "false"):
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return context

    def _set_for(self, url: httpx.URL) -> str:
        """The credentials under the longest `//host/path` that an address starts with."""
        place = f"//{url.netloc.decode()}{url.path}"
        while len(place) > len("//"):
            token, pair, user, password = (
                self.values.get(f"{place}:{name}")
                for name in ("_authToken", "_auth", "username", "_password")
            )
            if token or pair:
                return _header(f"Bearer {token}" if token else f"Basic {pair}")
            if user and password:
                return _basic(f"{user}:{_decoded(password)}")
            place = re.sub(r"([^/]+|/)$", "", place, count=1)
        return ""


def _header(value: str) -> str:
    # The client's own complaint would quote the value.
    if not (value.isascii() and value.isprintable()):
        raise WorkspaceError("a token in npm's settings has characters that cannot be sent")
    return value.strip()


def _basic(pair: str) -> str:
    return f"Basic {base64.b64encode(pair.encode()).decode()}"


def _decoded(password: str) -> str:
    try:
        return base64.b64decode(f"{password}==").decode()
    except ValueError:
        raise WorkspaceError("a _password in npm's settings is not base64") from None


def _variables() -> dict[str, str]:
    found = {}
    for variable, value in os.environ.items():
        if value and variable.lower().startswith(_PREFIX):
            name = variable[len(_PREFIX) :]
            found[name if name.startswith("//") else name.lower().replace("_", "-")] = value
    return found


def _npmrc(path: str | None) -> dict[str, str]:
    try:
        text = Path(path or os.devnull).expanduser().read_text("utf-8-sig", "replace")
    except OSError:
        return {}
    pairs = (line.partition("=") for line in text.splitlines())
    return {_plain(name): _plain(value) for name, equals, value in pairs if equals}


def _plain(text: str) -> str:
    """A name or a value of an .npmrc, without quotes or a comment, and with its variables."""
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        try:
            text = json.loads(text)
        except ValueError:
            text = text[1:-1]
    else:
        text = re.sub(r"\\([;#\\])|[;#].*", lambda found: found[1] or "", text).strip()
    return _VARIABLE.sub(lambda found: os.environ.get(found[1], "" if found[2] else found[0]), text)
