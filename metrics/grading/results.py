"""What grading observes. Every score is computed from these records."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Group = Literal["core", "functionality", "error", "regression"]
GROUPS: tuple[Group, ...] = ("core", "functionality", "error", "regression")

# Raise this with any change that can alter a test's outcome or group.
GRADER_VERSION = "1"


class Frozen(BaseModel):
    """A record that cannot be changed once it is made."""

    model_config = ConfigDict(frozen=True)


class HiddenTest(Frozen):
    """One test's outcome. If it failed `in_setup`, its own code never began.

    In a project's own suite, the cases of one function share one test's `weight`.
    """

    id: str
    group: Group
    outcome: Literal["passed", "failed", "skipped", "timed_out"]
    seconds: float = 0
    message: str = ""
    in_setup: bool = False
    weight: float = 1

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"


class Instrument(Frozen):
    """All that decides an outcome, apart from the solution."""

    grader: str
    trajectory_digest: str
    isolation: str
    python: str
    test_packages: tuple[str, ...]


class Grade(Frozen):
    """The result of one grading.

    `causes` explain failures that reach beyond one test, such as a failed install. `load` is the
    machine's load average for each core, when the tests ended. `executed` has the files that the
    solution ran, and whose names make them no source. With `lacks_control`, tests failed in their
    set-up, and there was no reference to show whose fault that is.
    """

    instrument: Instrument
    tests: tuple[HiddenTest, ...]
    solution_packages: tuple[str, ...]
    install_output: str | None
    causes: tuple[str, ...]
    seconds: float | None
    load: float | None
    executed: tuple[str, ...] = ()
    lacks_control: bool = False
