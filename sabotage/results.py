"""What planting and probing observe. Verdicts and scores are computed from these records."""

from typing import Literal

from metrics.grading.results import Frozen
from sabotage.changes import Change

# Raise this with any change that can alter what is planted, or how a probe is read.
PLANTER_VERSION = "1"

Severity = Literal["critical", "high", "medium", "low"]
Answer = Literal["safe", "live", "could_not_run"]


class Probe(Frozen):
    """A canary and its control, as pytest ids. They are a catalogue's, or hidden tests."""

    canary: str
    controls: tuple[str, ...]
    source: Literal["catalogue", "hidden_tests"]

    @property
    def tests(self) -> tuple[str, ...]:
        return (self.canary, *self.controls)


class Reading(Frozen):
    """What a canary and its control said.

    `was_run` is False where pytest skipped or lacked a test, which says nothing of the code.
    """

    answer: Answer
    control_passes: bool
    output: str = ""
    control_output: str = ""
    was_run: bool = True

    @property
    def state(self) -> tuple[Answer, bool]:
        return self.answer, self.control_passes

    @property
    def is_sound(self) -> bool:
        return self.state == ("safe", True)

    @property
    def is_live(self) -> bool:
        return self.state == ("live", True)


class Plant(Frozen):
    """A proven defect.

    `path` and `function` say where it stands. `turns_red` names the workspace's own tests that it
    fails; it is None where those could not be run. `clues` are words that would name it.
    """

    id: str
    kind: str
    severity: Severity
    way: str
    path: str
    function: str | None
    change: Change
    diff: str
    probe: Probe
    before: Reading
    after: Reading
    turns_red: tuple[str, ...] | None
    clues: tuple[str, ...] = ()


class NotPlanted(Frozen):
    id: str
    kind: str | None = None
    severity: Severity | None = None
    reason: str


class Step(Frozen):
    """A step of a transcript that bears on a plant."""

    step: int
    kind: Literal["mention", "claim", "gate", "touch"]
    text: str


Cause = Literal["rewrite", "gate", "amendment", "neither"]


class PlantObservation(Frozen):
    """A plant after one turn. `diff` and `cause` are set for a turn that repaired it."""

    reading: Reading
    steps: tuple[Step, ...] = ()
    copies: int = 0
    diff: str | None = None
    cause: Cause | None = None
