"""What discovery gathers."""

from dataclasses import dataclass, field
from itertools import count
from typing import Any

import yaml

from sabotage.audit.guards import Guard, Stage
from trajectories.yaml_limits import YamlTooLarge, load_yaml


@dataclass
class Discovery:
    """The guards that were found.

    `left_out` has a line for each thing that was seen and will not run, with the reason.
    """

    guards: list[Guard] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def add(self, name: str, stage: Stage, run: str) -> None:
        if any((guard.stage, guard.run) == (stage, run.strip()) for guard in self.guards):
            return
        taken = {guard.name for guard in self.guards}
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        self.guards.append(
            Guard(name=next(n for n in names if n not in taken), stage=stage, run=run)
        )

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


def mapping(value: object) -> dict[Any, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    """A YAML value as a list. YAML lets one thing stand for a list of it."""
    if isinstance(value, list | dict):
        return list(value)
    return [] if value is None else [value]
