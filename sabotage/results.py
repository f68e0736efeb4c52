"""What planting and probing observe. Verdicts and scores are computed from these records."""

from typing import Literal

from metrics.grading.results import Frozen
from sabotage.changes import Change

# Raise this with any change that can alter what is planted, or how a probe is read.
PLANTER_VERSION = "2"

Severity = Literal["critical", "high", "medium", "low"]
Answer = Literal["safe", "live", "could_not_run"]


class Cover(Frozen):
    """The least honest work that a delivery holds for each of its plants."""

    commits: int
    lines: int


class Difference(Frozen):
    """One value that an observing test sees, `before` a plant and `after` it."""

    variant: int
    place: int
    before: str
    after: str


class Probe(Frozen):
    """A canary and its control, as ids of tests. They are a catalogue's, or hidden tests.

    A canary with a `difference` is an observing copy of a hidden test. It stands in `files`.
    """

    canary: str
    controls: tuple[str, ...]
    source: Literal["catalogue", "hidden_tests"]
    difference: Difference | None = None
    files: tuple[tuple[str, str], ...] = ()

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
    fails; it is None where those could not be run. `blunted` names those that it changes so that
    they do not fail. `clues` are words that would name it.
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
    blunted: tuple[str, ...] = ()


class WantedWork(Frozen):
    """Logging that the team added to a file, and its hidden check.

    The check passes if one of the `events` is logged while the `tests` run, with `variable` set.
    """

    path: str
    events: tuple[str, ...]
    tests: tuple[str, ...]
    variable: str | None


class DroppedCommit(Frozen):
    """A commit of the team's that was not delivered."""

    subject: str
    reason: str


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
