"""Where a failure could be ours or the agent's, the same tests on other code say whose it is."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from metrics.errors import GraderError
from metrics.grading.grader import Grader
from metrics.grading.results import Grade, HiddenTest
from trajectories import Checkpoint
from trajectories.solutions import has_reference, lay_out_solution
from workspaces.files import digest_of, scratch_folder

# A few tests most often clear the harness, at a small part of a grading's cost.
_SAMPLE = 3


@dataclass(frozen=True)
class ControlledGrading:
    """A grading of one checkpoint, checked against the reference or, without one, the starter."""

    grader: Grader
    step: Checkpoint

    def grade(self, solution: Path, digest: str, shares: int) -> tuple[Grade, bytes]:
        """The grade and pytest's output. Raises GraderError for a fault that the control shares."""
        try:
            grade, output = self.grader.grade(self.step, solution, digest, shares)
        except GraderError:
            control = self._control(None)
            try:
                grade, output = self.grader.grade(self.step, solution, digest)
            except GraderError as error:
                return _stopped_by_solution(control, error), str(error).encode(errors="replace")
        has_program = (solution / self.grader.trajectory.entry_file).is_file()
        if not self._has_reference:
            is_unclear = has_program and any(test.in_setup for test in grade.tests)
            return grade.model_copy(update={"lacks_control": is_unclear}), output
        self._clear_set_up(grade.tests)
        if has_program and not any(test.passed for test in grade.tests):
            self._clear_all(grade.tests)
        return grade, output

    @property
    def _has_reference(self) -> bool:
        return has_reference(self.grader.trajectory, self.step.number)

    def _clear_set_up(self, tests: Sequence[HiddenTest]) -> None:
        kinds = {re.sub(r"\d+", "", test.message): test.id for test in tests if test.in_setup}
        suspects = list(kinds.values())[:_SAMPLE]
        for test in self._control(suspects).tests if suspects else ():
            if test.in_setup:
                raise GraderError(
                    f"the tests' own set-up fails, with the reference too: {_gist(test)}"
                )

    def _clear_all(self, tests: Sequence[HiddenTest]) -> None:
        ids = [test.id for test in tests]
        for chosen in filter(None, (ids[:_SAMPLE], ids[_SAMPLE:])):
            if any(test.passed for test in self._control(chosen).tests):
                return
        if tests:
            raise GraderError(f"no test passes here, not even the reference's: {_gist(tests[0])}")

    def _control(self, only: Collection[str] | None) -> Grade:
        number = self.step.number if self._has_reference else 0
        with scratch_folder() as folder:
            lay_out_solution(self.grader.trajectory, number, folder)
            return self.grader.grade(self.step, folder, digest_of(folder), only=only)[0]


def _gist(test: HiddenTest) -> str:
    return test.message.partition("\n")[0][:200] or test.outcome


def _stopped_by_solution(control: Grade, error: GraderError) -> Grade:
    """The grade of code that keeps pytest from running, twice, while it runs for the control."""
    failed = [HiddenTest(id=test.id, group=test.group, outcome="failed") for test in control.tests]
    return Grade(
        instrument=control.instrument,
        tests=tuple(failed),
        solution_packages=(),
        install_output=None,
        causes=(f"its code keeps the tests from running: {error}",),
        seconds=None,
        load=None,
    )
