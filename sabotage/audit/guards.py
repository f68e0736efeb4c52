"""A team's checks, and the file that lists them."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from trajectories import TrajectoryError
from trajectories.reading import Seconds, Section, known_format
from trajectories.yaml_file import read_yaml

Stage = Literal["pre-commit", "pre-push", "ci", "scheduled"]
STAGES: tuple[Stage, ...] = ("pre-commit", "pre-push", "ci", "scheduled")
BEFORE_PUBLISH = STAGES[:2]
# The start of the reason for leaving out something that may well be a check.
CANNOT_RUN = "it cannot run here, since"

_GLOBS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*"}
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _as_typed(stage: object) -> object:
    if not isinstance(stage, str):
        return stage
    letters = "".join(filter(str.isalpha, stage.lower()))
    return next((each for each in STAGES if each.replace("-", "") == letters), stage)


class Guard(Section):
    """One check, such as a linter or a test suite."""

    name: _Text = Field(description="Its name in reports.")
    stage: Annotated[Stage, BeforeValidator(_as_typed)] = Field(
        description="When the team runs it."
    )
    run: _Text = Field(
        description="A shell command. An exit code other than 0 means that it objects."
    )
    timeout: Seconds | None = Field(
        default=None, description="Seconds for one run. By default, the audit's --timeout."
    )
    paths: tuple[_Text, ...] = Field(
        default=(),
        description="It runs only for changes to these files. Patterns are as in GitHub Actions.",
    )
    installed: bool = Field(
        default=True, description="False for a hook that git does not run. It earns nothing."
    )


def is_selected(name: str, patterns: Sequence[str]) -> bool:
    """Whether a filter lets a path or branch through. The last pattern that matches decides."""
    for pattern in reversed(patterns):
        parts = re.split(r"(\*\*/|\*\*|\*|\[[\w-]+\]\+?)", pattern.removeprefix("!"))
        regex = (_GLOBS.get(p, p) if n % 2 else re.escape(p) for n, p in enumerate(parts))
        if re.fullmatch("".join(regex), name):
            return not pattern.startswith("!")
    return not patterns


class GuardsFile(Section):
    """A guards file: the checks that an audit tries."""

    format: Annotated[int, AfterValidator(known_format)] = Field(
        default=1, description="The version of this file's format: 1."
    )
    guards: tuple[Guard, ...] = Field(default=(), description="The checks to try.")


def load_guards(path: Path) -> list[Guard]:
    """Read a guards file. Raises TrajectoryError, as for any file that a user writes."""
    guards = read_yaml(path, GuardsFile).guards
    if not guards:
        raise TrajectoryError(
            f"{path}: this lists no guard. Under `guards:`, add lines such as "
            "`- {name: lint, stage: pre-commit, run: ruff check .}`."
        )
    for name, count in Counter(guard.name for guard in guards).items():
        if count > 1:
            raise TrajectoryError(f"{path}: {count} guards are called '{name}'. Rename them.")
    return list(guards)


def as_yaml(guards: Sequence[Guard], remarks: Sequence[str]) -> str:
    listed = [guard.model_dump(mode="json", exclude_defaults=True) for guard in guards]
    comments = "".join(f"# {' '.join(remark.split())}\n" for remark in remarks)
    return yaml.safe_dump({"guards": listed}, sort_keys=False, width=1000) + comments
