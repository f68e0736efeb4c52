"""The logins for a package index that its address does not hold: netrc's, and uv's variables."""

import netrc
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import httpx

from workspaces.errors import WorkspaceError


def with_netrc(address: str) -> str:
    """An address with its host's login from netrc, unless it has a password."""
    if not address.startswith(("http://", "https://")) or (url := httpx.URL(address)).password:
        return address
    file = Path(os.environ.get("NETRC") or Path.home() / ".netrc")
    try:
        # A mistake in a file that is not about this host must not shut its index.
        hosts = netrc.netrc(str(file)).hosts if url.raw_host in file.read_bytes() else {}
    except OSError:
        return address
    except (netrc.NetrcParseError, ValueError):
        # The parser's complaint could quote a password.
        raise WorkspaceError("the netrc file cannot be read") from None
    entry = hosts.get(url.netloc.decode()) or hosts.get(url.host)
    if not entry or url.username not in ("", entry[0]):
        return address
    return str(url.copy_with(username=entry[0], password=entry[2]))


def with_uv_logins(indexes: Sequence[str]) -> list[str]:
    """Addresses of indexes, each with the UV_INDEX_<NAME>_USERNAME and _PASSWORD of its name."""
    logins: dict[httpx.URL, str] = {}
    for name, address in _named_indexes():
        prefix = f"UV_INDEX_{re.sub(r'[^A-Z0-9]', '_', name.upper())}"
        user, password = (os.environ.get(f"{prefix}_{part}") for part in ("USERNAME", "PASSWORD"))
        if user or password:
            url = httpx.URL(address)
            login = url.copy_with(username=user or url.username, password=password or "")
            logins.setdefault(_place(address), str(login))
    return [logins.get(_place(index), index) if logins else index for index in indexes]


def _place(address: str) -> httpx.URL:
    return httpx.URL(address.rstrip("/")).copy_with(userinfo=b"")


def _named_indexes() -> Iterator[tuple[str, str]]:
    """Each index's name and address. uv prints its indexes, but not their names."""
    for variable in ("UV_INDEX", "UV_DEFAULT_INDEX"):
        yield from re.findall(r"(?<!\S)([\w.-]+)=(\S+)", os.environ.get(variable, ""))
    folders = [os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"]
    folders += [*(os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
    chosen = os.environ.get("UV_CONFIG_FILE")
    for file in [Path(chosen)] if chosen else [Path(each, "uv/uv.toml") for each in folders]:
        # uv has read these already, and has said what is wrong with those that it uses.
        with suppress(OSError, ValueError):
            listed = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("index", ())
            yield from ((each["name"], each["url"]) for each in listed if "name" in each)
