"""What a check finds, field for field as its JSON shows it. None means "not measured"."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field

from metrics.grading.results import Frozen

Kind = Literal[
    "format",
    "reference_fails",
    "reference_skips",
    "unsteady",
    "nothing_new",
    "noise",
    "internals",
    "unspecified",
    "needles",
    "mutants",
    "defect",
]

_MESSAGE = re.compile(r"(?P<file>.*?)(?::(?P<line>\d+))?: (?P<rest>.*)", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")


class Fault(Frozen):
    """Something that is wrong with a trajectory. `mend` says how to fix it."""

    kind: Kind
    file: str
    line: int | None = None
    checkpoint: int | None = None
    problem: str
    mend: str
    tests: tuple[str, ...] = ()

    @classmethod
    def of_message(cls, message: str, folder: Path) -> "Fault":
        """The fault in a loader's or the grader's error, which reads `FILE:LINE: problem. Fix.`"""
        found = _MESSAGE.fullmatch(message)
        file, line, rest = found.groups() if found else (str(folder), None, message)
        problem, *mend = _SENTENCE_END.split(rest, maxsplit=1)
        return cls(
            kind="format",
            file=file,
            line=line and int(line),
            problem=f"{problem.rstrip('.')}.",
            mend=mend[0] if mend else "Correct this file.",
        )


class CheckedCheckpoint(Frozen):
    """One checkpoint. `previous_fails` counts its own tests that the reference before it fails."""

    checkpoint: int
    tests: int | None = None
    reference_passes: int | None = None
    own_tests: int | None = None
    previous_fails: int | None = None
    null_passes: list[str] | None = None
    spam_passes: list[str] | None = None
    noise_floor: float | None = None


class Survivor(Frozen):
    path: str
    line: int
    operator: str
    diff: str


class Mutants(Frozen):
    """How the tests fared against mutants.

    `tried` is a seeded sample of all that are `possible`. `low` and `high` bound `share`.
    """

    possible: int
    tried: int
    stopped: int
    share: float
    low: float
    high: float
    survivors: list[Survivor]


class CheckedTrajectory(Frozen):
    """The result of checking one trajectory.

    `needle_tests` fail on a reference that was resolved for another seed.
    """

    trajectory: str
    faults: list[Fault]
    not_measured: list[str] = Field(default_factory=list)
    checkpoints: list[CheckedCheckpoint] = Field(default_factory=list)
    needle_tests: int | None = None
    defects_proven: int | None = None
    mutants: Mutants | None = None


class CheckReport(Frozen):
    passed: bool
    complete: bool
    trajectories: list[CheckedTrajectory]
