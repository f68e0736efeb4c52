"""What discovery gathers."""

import re
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import yaml
from pydantic import ValidationError

from sabotage.audit.guards import Guard, Stage
from trajectories.yaml_limits import YamlTooLarge, load_yaml

_VERSION = re.compile(r"(?:py(?:py|thon)?-?)?\d[\d.]*t?\b|(?<=py)\d+")


@dataclass
class Discovery:
    """The guards that were found.

    `left_out` has a line for each thing that was seen and will not run, with the reason.
    `installs` are CI's commands for that, and `python` is the version of the jobs that were kept.
    `has_ci` is None where the guards were listed, not discovered.
    """

    guards: list[Guard] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    installs: list[str] = field(default_factory=list)
    python: str | None = None
    has_ci: bool | None = None

    def add(self, name: str, stage: Stage, run: str, **more: Any) -> None:
        """Add a guard, unless one that is there covers it."""
        name, taken = name.strip(), {guard.name for guard in self.guards}
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        try:
            new = Guard(name=next(n for n in names if n not in taken), stage=stage, run=run, **more)
        except ValidationError:
            self.leave_out(name or run, "its name, its command or one of its paths is empty")
            return
        if not any(_covers(guard, new) for guard in self.guards):
            self.guards.append(new)

    def leave_out(self, what: str, why: str) -> None:
        if (line := f"{what}: {why}") not in self.left_out:
            self.left_out.append(line)

    def read(self, path: str, text: str) -> dict[Any, Any]:
        """A YAML file's mapping. A file that is none is left out."""
        try:
            content = load_yaml(text)
        except YamlTooLarge as error:
            self.leave_out(path, str(error))
            return {}
        except (yaml.YAMLError, RecursionError, ValueError):
            content = None
        if not isinstance(content, dict):
            self.leave_out(path, "this is not valid YAML, or not a mapping")
        return mapping(content)


def _covers(old: Guard, new: Guard) -> bool:
    is_as_early = old.stage == new.stage or (old.stage, new.stage) == ("ci", "scheduled")
    return is_as_early and old.run == new.run and old.paths in ((), new.paths)


def without_versions(text: str) -> str:
    """What is the same in a command for every version of a matrix."""
    return _VERSION.sub("", text)


def mapping(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    """A YAML value as a list. YAML lets one thing stand for a list of it."""
    if isinstance(value, list | dict):
        return list(value)
    return [] if value is None else [value]


def expand_braces(text: str) -> list[str]:
    """`a{1,2}` as `a1` and `a2`."""
    if not (group := re.search(r"\{([^{}]*)\}", text)):
        return [text]
    choices = (each.strip() for each in group[1].split(","))
    texts = (text[: group.start()] + choice + text[group.end() :] for choice in choices)
    return [each for text in texts for each in expand_braces(text)][:200]
