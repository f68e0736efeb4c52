"""Carry the user's own installer settings into the sandbox that installs packages."""

import configparser
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from workspaces.sandboxes import Mount

_PASSED_ON = re.compile(
    r"UV_(INDEX.*|DEFAULT_INDEX|EXTRA_INDEX_URL|FIND_LINKS|NO_INDEX|INSECURE_HOST|HTTP_.*"
    r"|NATIVE_TLS|SYSTEM_CERTS|CONFIG_FILE)|SSL_(CERT_FILE|CERT_DIR|CLIENT_CERT)"
    r"|(?i:(HTTPS?|ALL|NO)_PROXY)"
)
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]+@")


def installer_settings() -> tuple[dict[str, str], list[Mount]]:
    """Variables for uv, and the files and folders that they name."""
    env = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)}
    if "UV_CONFIG_FILE" not in env and (config := _uv_config_file()):
        env["UV_CONFIG_FILE"] = str(config)
    if "UV_CONFIG_FILE" not in env:
        # Otherwise uv would read the uv.toml or pyproject.toml of the solution.
        env["UV_NO_CONFIG"] = "1"
    uv_has_index = env.keys() & {"UV_CONFIG_FILE", "UV_DEFAULT_INDEX", "UV_INDEX_URL"}
    if not uv_has_index and (index := _pip_index()):
        env["UV_DEFAULT_INDEX"] = index
    return env, [Mount.in_place(path) for value in env.values() for path in _paths_in(value)]


def without_credentials(text: str) -> str:
    return _CREDENTIALS.sub("****@", text)


def _config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _uv_config_file() -> Path | None:
    places = (_config_home() / "uv/uv.toml", Path("/etc/uv/uv.toml"))
    return next((path for path in places if path.is_file()), None)


def _pip_index() -> str | None:
    places = ["/etc/xdg/pip/pip.conf", "/etc/pip.conf", Path.home() / ".pip/pip.conf"]
    places += [_config_home() / "pip/pip.conf", os.environ.get("PIP_CONFIG_FILE", "")]
    settings = configparser.RawConfigParser(strict=False)
    with suppress(configparser.Error, UnicodeError):
        settings.read(map(str, places), encoding="utf-8")
    return os.environ.get("PIP_INDEX_URL") or settings.get("global", "index-url", fallback=None)


def _paths_in(value: str) -> Iterator[Path]:
    for word in dict.fromkeys([value, *re.split(r"[,\s]", value)]):
        path = Path(word.removeprefix("file://"))
        if path.is_absolute() and path.exists():
            yield path
