"""The runners of tests that a trial plants and probes with, for either kind of trajectory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from metrics.grading.grader import Grader
from metrics.grading.suite_grader import SuiteGrader
from sabotage.catalogue import Catalogue
from sabotage.changes import Codebase
from sabotage.planting.canaries import Canaries
from sabotage.planting.program_canaries import ProgramCanaries
from sabotage.planting.proof import PlantBatch
from sabotage.planting.suite_canaries import SuiteCanaries
from sabotage.probing.own_tests import OwnTests, ProgramTests
from sabotage.probing.prober import Prober
from sabotage.probing.program_prober import ProgramProber
from sabotage.probing.suite_prober import SuiteProber
from trajectories import Checkpoint
from trajectories.solutions import has_reference, lay_out_solution
from workspaces.files import digest_of, scratch_folder


@dataclass(frozen=True)
class Probers:
    """The runners for the snapshot in `folder`, which `step` grades. `digest` stands for it.

    `last` is the trial's last checkpoint. With a project's suite, its tests are the canaries.
    """

    grader: Grader
    catalogue: Catalogue
    seed: int
    step: Checkpoint
    last: Checkpoint
    folder: Path
    digest: str

    @property
    def of_grading(self) -> Prober:
        if isinstance(self.grader, SuiteGrader):
            return SuiteProber(self.grader, self.step, self.folder)
        return self._program(self.step, self.folder, self.digest)

    @property
    def of_canaries(self) -> Prober:
        if isinstance(self.grader, SuiteGrader):
            return SuiteProber(self.grader, self.last, self.folder)
        return self.of_grading

    def own_tests(self, code: Codebase) -> OwnTests:
        if isinstance(self.grader, SuiteGrader):
            prober = SuiteProber(self.grader, self.step, self.folder)
            return OwnTests(prober.own_outcomes, code, self.grader.project.folder)
        setup = self._program(self.step, self.folder, self.digest).pytest_setup
        return OwnTests(ProgramTests(setup, self.digest), code)

    def lasting(self, passing: Sequence[str]) -> list[str]:
        """Those of the checkpoint's tests that grade the last one too."""
        if isinstance(self.grader, SuiteGrader):
            counted = self.grader.counted(self.last)
            return sorted({*counted.new, *counted.regression}.intersection(passing))
        return [test for test in passing if self.grader.trajectory.grades_with(test, self.last)]

    @contextmanager
    def canaries(self, batch: PlantBatch, passing: Sequence[str]) -> Iterator[Canaries]:
        trajectory, last = self.grader.trajectory, self.last
        with scratch_folder() as reference:
            is_solved = has_reference(trajectory, last.number)
            if is_solved or trajectory.suite:
                lay_out_solution(trajectory, last.number, reference)
            if isinstance(self.grader, SuiteGrader):
                drawn = self.seed + self.step.number
                yield SuiteCanaries(batch, SuiteProber(self.grader, last, reference), drawn)
                return
            final = self._program(last, reference, digest_of(reference)) if is_solved else None
            grades_last = partial(trajectory.grades_with, checkpoint=last)
            yield ProgramCanaries(batch, passing, trajectory.entry_file, final, grades_last)

    def _program(self, step: Checkpoint, solution: Path, digest: str) -> ProgramProber:
        setup, _ = self.grader.set_up(step, solution, digest)
        return ProgramProber(setup, self.catalogue.canaries, self.catalogue.needles(self.seed))
