"""What one run leaves for the next."""

import json
from pathlib import Path
from typing import NamedTuple, Self

from sluicelib.faults import ensure, located, reported_as
from sluicelib.files import Output
from sluicelib.values import Cell


class State(NamedTuple):
    pipeline: str
    generations: dict[str, list[str]]  # By source: the text taken in each generation.
    counts: dict[str, int]  # By source: the number of records in that text.
    rows: dict[str, list[list[Cell]]]  # By sink of changes: its input.
    quarantined: dict[str, str]  # By origin: the record's text.

    @classmethod
    def load(cls, name: str | None, pipeline: str) -> Self:
        """With no file, the state is that before a first run."""
        if not name or not Path(name).exists():
            return cls(pipeline, {}, {}, {}, {})
        with located(name, exit_code=1):
            with reported_as("bad-state", OSError, ValueError, TypeError):
                state = cls(**json.loads(Path(name).read_bytes()))
            ensure(state.pipeline == pipeline, "stale-state")
        return state

    def output(self, name: str) -> Output:
        return Output(name, Path(name), json.dumps(self._asdict()))
