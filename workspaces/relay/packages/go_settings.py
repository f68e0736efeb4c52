"""Where the user's own go looks for modules, and with which credentials."""

import os
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Self

from workspaces.relay.logins import with_netrc
from workspaces.relay.packages.asking import ask_installer

_NAMES = ("GOPROXY", "GONOPROXY", "GOPRIVATE")


@dataclass(frozen=True)
class Proxy:
    """One address of GOPROXY, with any credentials in it.

    After a bar, it `may_fail`. After a comma, the next is asked only for what this one lacks.
    """

    address: str = field(repr=False)
    may_fail: bool


@dataclass(frozen=True)
class GoSettings:
    """The user's proxies in order, and the patterns of modules that no proxy may be asked for."""

    proxies: tuple[Proxy, ...]
    private: tuple[str, ...]

    @classmethod
    def read(cls) -> Self:
        """Ask go, which knows its own settings and its default. Without it, variables count."""
        values = {name: os.environ.get(name, "") for name in _NAMES}
        values |= ask_installer(["go", "env", "-json", *_NAMES], {"GOTOOLCHAIN": "local"})
        proxies = []
        for entry, separator in re.findall(r"([^,|\s]+)\s*([,|]?)", values["GOPROXY"]):
            # Both end the list. `direct` would reach any host that a job names.
            if entry in ("off", "direct"):
                break
            address = entry if ":/" in entry else f"https://{entry}"
            # go sends a login only over https.
            address = with_netrc(address) if address.startswith("https://") else address
            proxies.append(Proxy(address.rstrip("/"), separator == "|"))
        patterns = (values["GONOPROXY"] or values["GOPRIVATE"]).split(",")
        return cls(tuple(proxies), tuple(each.strip().rstrip("/") for each in patterns if each))

    def is_private(self, module: str) -> bool:
        parts = module.split("/")
        patterns = (pattern.replace("[^", "[!").split("/") for pattern in self.private)
        return any(
            len(each) <= len(parts) and all(map(fnmatchcase, parts, each)) for each in patterns
        )
