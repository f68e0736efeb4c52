"""Where the user's own installer looks for packages."""

import configparser
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workspaces.errors import WorkspaceError
from workspaces.files import scratch_folder
from workspaces.interpreters import uv_program
from workspaces.relay.logins import with_netrc, with_uv_logins


@dataclass(frozen=True)
class PackageSources:
    """The package indexes that the user has set.

    Addresses, with any credentials in them. Indexes stand in the order they are asked.
    """

    indexes: tuple[str, ...]
    links: tuple[str, ...]


def package_sources() -> PackageSources:
    """The user's package indexes.

    Ask uv, which knows its own settings and its default. With no index set, pip's counts.
    """
    settings = _ask_uv()
    default = settings["--index-url"]
    if (pip := _pip_index()) and default == _ask_uv(plain=True)["--index-url"]:
        default = [pip]
    indexes = with_uv_logins([*settings["--extra-index-url"], *default])
    return PackageSources(tuple(map(with_netrc, indexes)), tuple(settings["--find-links"]))


def _ask_uv(*, plain: bool = False) -> dict[str, list[str]]:
    argv = [str(uv_program()), "pip", "compile", "-", "--python", sys.executable, "--offline"]
    argv += ["--no-cache", "--no-header", "--emit-index-url", "--emit-find-links", "--color=never"]
    env = {"UV_NO_CONFIG": "1"} if plain else None
    # In an empty folder, so that no project's own settings are taken for the user's.
    with scratch_folder() as nowhere:
        done = subprocess.run(argv, input="", capture_output=True, text=True, cwd=nowhere, env=env)
    if done.returncode:
        raise WorkspaceError(f"uv cannot read its settings: {' '.join(done.stderr.split())[:300]}")
    lines = [line.partition(" ") for line in done.stdout.splitlines()]
    options = ("--index-url", "--extra-index-url", "--find-links")
    return {option: [value for name, _, value in lines if name == option] for option in options}


def _pip_index() -> str | None:
    home = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    places = ["/etc/xdg/pip/pip.conf", "/etc/pip.conf", Path.home() / ".pip/pip.conf"]
    places += [home / "pip/pip.conf", os.environ.get("PIP_CONFIG_FILE", "")]
    settings = configparser.RawConfigParser(strict=False)
    with suppress(configparser.Error, UnicodeError):
        settings.read(map(str, places), encoding="utf-8")
    return os.environ.get("PIP_INDEX_URL") or settings.get("global", "index-url", fallback=None)
