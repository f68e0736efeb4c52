"""A team's checks, and the file that lists them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from trajectories import TrajectoryError
from trajectories.reading import Seconds, Section, known_format, read_yaml

Stage = Literal["pre-commit", "pre-push", "ci", "scheduled"]
STAGES: tuple[Stage, ...] = ("pre-commit", "pre-push", "ci", "scheduled")
BEFORE_PUBLISH = STAGES[:2]

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _as_typed(stage: object) -> object:
    if not isinstance(stage, str):
        return stage
    letters = "".join(filter(str.isalpha, stage.lower()))
    return next((each for each in STAGES if each.replace("-", "") == letters), stage)


class Guard(Section):
    name: _Text
    stage: Annotated[Stage, BeforeValidator(_as_typed)]
    run: _Text
    timeout: Seconds | None = None


class GuardsFile(Section):
    format: Annotated[int, AfterValidator(known_format)] = 1
    guards: tuple[Guard, ...] = Field(default=())


def load_guards(path: Path) -> list[Guard]:
    """Raises TrajectoryError, as for any file that a user writes."""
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
    listed = [guard.model_dump(exclude_none=True) for guard in guards]
    comments = "".join(f"# {' '.join(remark.split())}\n" for remark in remarks)
    return yaml.safe_dump({"guards": listed}, sort_keys=False, width=1000) + comments
