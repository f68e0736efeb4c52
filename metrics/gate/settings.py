"""A team's settings for the gate, from `longwatch.toml` or `[tool.longwatch]`."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Any, NamedTuple

from metrics.errors import MeasureError
from metrics.gate.results import FunctionLimits
from metrics.history.repository import Repository
from metrics.source.roles import matches
from workspaces.contents import printable

# By figure, the setting that limits its change.
FIGURE_LIMITS = {
    "erosion": "max_erosion_rise",
    "eroded_mass": "max_eroded_mass_rise",
    "verbosity": "max_verbosity_rise",
    "sound_share": "max_sound_share_fall",
}

_OWN_FILE, _PYPROJECT = "longwatch.toml", "pyproject.toml"
_MAX_BYTES = 1 << 20
_SHARES = (
    "max_complexity_growth",
    "max_erosion_rise",
    "max_verbosity_rise",
    "max_sound_share_fall",
)


@dataclass(frozen=True)
class Waiver:
    """Permission for some code to be past the limits. `up_to` caps its complexity."""

    path: str = ""
    reason: str = ""
    function: str | None = None
    up_to: int | None = None

    def __post_init__(self) -> None:
        if not (self.reason.strip() and self.path.strip()):
            raise ValueError("a waiver needs a path and a reason.")


@dataclass(frozen=True)
class Settings:
    """The keys of a settings file. docs/gate.md explains each."""

    threshold: int | None = None
    max_complexity_rise: int | None = None
    max_complexity_growth: float | None = None
    max_clone_lines: int | None = None
    max_erosion_rise: float | None = None
    max_eroded_mass_rise: float | None = None
    max_verbosity_rise: float | None = None
    max_sound_share_fall: float | None = None
    exclude: tuple[str, ...] = ()
    waivers: tuple[Waiver, ...] = ()

    @property
    def figure_limits(self) -> dict[str, float]:
        given = ((figure, getattr(self, name)) for figure, name in FIGURE_LIMITS.items())
        return {figure: limit for figure, limit in given if limit is not None}

    def function_limits(self, *, by_default: bool) -> FunctionLimits | None:
        """The limits on functions and clones, if any is set or they hold `by_default`."""
        names = (each.name for each in fields(FunctionLimits))
        given = {name: limit for name in names if (limit := getattr(self, name)) is not None}
        return FunctionLimits(**given) if given or by_default else None


class SettingsFile(NamedTuple):
    """Settings with their file's path. `below` leads from its folder to the measured one."""

    settings: Settings = Settings()
    path: str | None = None
    below: str = ""

    def waiver_for(self, path: str, function: str, complexity: int | None = None) -> Waiver | None:
        for waiver in self.settings.waivers:
            is_named = waiver.function in (None, function, function.rpartition(".")[2])
            is_within = waiver.up_to is None or (complexity or 0) <= waiver.up_to
            if (
                is_named
                and is_within
                and matches((waiver.path.removeprefix("./"),), self.below + path)
            ):
                return waiver
        return None


def settings_at(repository: Repository, revision: str) -> SettingsFile:
    """The settings nearest to the measured folder in a commit, or for "" in the index."""
    for folder in _folders_up(repository.folder):
        for name in (_OWN_FILE, _PYPROJECT):
            content, path = repository.file_at(revision, folder + name), printable(folder + name)
            # A pyproject.toml that says nothing to us is not ours to find fault with.
            if content is None or (name == _PYPROJECT and b"longwatch" not in content):
                continue
            if (table := _own_table(content, path)) is not None:
                below = repository.folder.removeprefix(folder)
                return SettingsFile(_validated(table, path), path, below)
    return SettingsFile()


def is_settings_file(path: str) -> bool:
    return path.rpartition("/")[2] in (_OWN_FILE, _PYPROJECT)


def has_settings_on_disk(repository: Repository) -> bool:
    """Whether the working tree seems to have settings at its top."""
    own, shared = repository.top / _OWN_FILE, repository.top / _PYPROJECT
    return own.is_file() or (shared.is_file() and b"[tool.longwatch" in shared.read_bytes())


def _folders_up(folder: str) -> Iterator[str]:
    parts = folder.split("/")[:-1]
    return ("".join(f"{part}/" for part in parts[:n]) for n in range(len(parts), -1, -1))


def _own_table(content: bytes, path: str) -> Any:
    if len(content) > _MAX_BYTES:
        raise MeasureError(f"{path}: this is larger than the limit of 1 MiB. Shorten it.")
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise MeasureError(f"{path}: this is no TOML in UTF-8 ({error}).") from error
    tools = document.get("tool")
    own = tools.get("longwatch") if isinstance(tools, dict) else None
    is_nested = path.endswith(_PYPROJECT) or (own is not None and len(document) == 1)
    return own if is_nested else document


def _validated(table: Any, path: str) -> Settings:
    """Checked by hand, since importing pydantic would take half of a commit hook's time."""
    try:
        given = _known(table, Settings, "gate")
        given["exclude"] = tuple(_items(given, "exclude", str))
        waivers = (_known(each, Waiver) for each in _items(given, "waivers", dict))
        given["waivers"] = tuple(Waiver(**each) for each in waivers)
        settings = Settings(**given)
        matches((*settings.exclude, *(waiver.path for waiver in settings.waivers)), "")
    except (ValueError, MeasureError) as error:
        raise MeasureError(f"{path}: {error}") from error
    return settings


def _known(table: Any, kind: type, inner: str | None = None) -> dict[str, Any]:
    """A table by its keys as Python spells them, with those of an `inner` table among them."""
    if not isinstance(table, dict) or not isinstance(table.get(inner, {}), dict):
        raise ValueError("expected a table of `key = value` lines.")
    types, given = {each.name: each.type for each in fields(kind)}, {}
    for key, value in [*table.items(), *table.get(inner, {}).items()]:
        if (name := key.lower().replace("-", "_")) in given:
            raise ValueError(f"'{key}' is given twice. Keep one.")
        if name in types:
            _check_value(name, value, types[name])
            given[name] = value
        elif key != inner:
            choices = map(_as_written, get_close_matches(name, types, n=1) or types)
            raise ValueError(f"unknown key '{key}'. Try: {', '.join(choices)}.")
    return given


def _check_value(name: str, value: Any, kind: object) -> None:
    if name in _SHARES:
        is_right, wanted = _is_number(value, 1), "a share from 0 to 1, such as 0.02 for 2%"
    elif kind == float | None:
        is_right, wanted = _is_number(value), "a number, 0 or more"
    elif kind == int | None:
        is_right, wanted = _is_number(value) and type(value) is int, "a whole number, 0 or more"
    else:
        is_right, wanted = kind not in (str, str | None) or type(value) is str, "text in quotes"
    if not is_right:
        raise ValueError(f"{_as_written(name)} must be {wanted}, and not {value!r}.")


def _is_number(value: Any, most: float = 1e12) -> bool:
    return type(value) in (int, float) and 0 <= value <= most


def _items(given: Mapping[str, Any], name: str, kind: type) -> list[Any]:
    """A list's items. One may stand alone."""
    items = value if isinstance(value := given.get(name, []), list) else [value]
    if not all(isinstance(item, kind) for item in items):
        wanted = "patterns in quotes" if kind is str else "tables, each with a path and a reason"
        raise ValueError(f"{name} must be a list of {wanted}.")
    return items


def _as_written(name: str) -> str:
    return name.replace("_", "-")
