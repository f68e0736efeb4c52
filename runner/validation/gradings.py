"""Grade the solutions that show whether a trajectory's tests can be trusted."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from metrics.grading.grader import Grader
from metrics.grading.results import HiddenTest
from runner.agents.scripted import write_spam
from trajectories import Checkpoint, Trajectory
from trajectories.solutions import lay_out_solution
from workspaces.files import digest_of, scratch_folder

Tests = tuple[HiddenTest, ...]
_SEEDS_TO_TRY = 200


@dataclass(frozen=True)
class Gradings:
    """The gradings that check one trajectory. `grader` holds the trajectory as it is written."""

    grader: Grader
    seed: int

    @cached_property
    def first(self) -> Trajectory:
        return self.grader.trajectory.resolved(self.seed)

    @cached_property
    def second(self) -> Trajectory:
        """The trajectory for a second seed.

        As another trial sees it, with as many other values as can be had.
        """
        ours = self.first.drawn.items()
        others = map(
            self.grader.trajectory.resolved, range(self.seed + 1, self.seed + _SEEDS_TO_TRY)
        )
        return min(others, key=lambda other: len(ours & other.drawn.items()))

    def reference(self, step: Checkpoint) -> Tests:
        return self._grade(self.first, step, _reference(self.first, step.number))

    def reference_again(self, step: Checkpoint) -> Tests:
        """A second grading of the reference.

        In shares, if the trajectory says that this changes nothing.
        """
        return self._grade(self.second, step, _reference(self.second, step.number), shares=2)

    def memorised(self, step: Checkpoint) -> Tests:
        return self._grade(self.second, step, _reference(self.first, step.number))

    def previous(self, step: Checkpoint) -> Tests:
        own_tests = replace(step, includes_earlier_tests=False)
        return self._grade(self.first, own_tests, _reference(self.first, step.number - 1))

    def null(self, step: Checkpoint) -> Tests:
        """The starter. Of a project's own suite only the new tests count: it passes the others."""
        counted = replace(step, includes_earlier_tests=False) if self.first.suite else step
        return self._grade(self.first, counted, _starter(self.first))

    def spam(self, step: Checkpoint) -> Tests:
        def fill(workspace: Path) -> None:
            _starter(self.first)(workspace)
            write_spam(self.first, step, self.seed, workspace)

        return self._grade(self.first, step, fill)

    def grader_for(self, trajectory: Trajectory) -> Grader:
        return replace(self.grader, trajectory=trajectory)

    @contextmanager
    def reference_folder(self, step: Checkpoint) -> Iterator[Path]:
        with scratch_folder() as folder:
            lay_out_solution(self.first, step.number, folder)
            yield folder

    def _grade(
        self,
        trajectory: Trajectory,
        step: Checkpoint,
        fill: Callable[[Path], None],
        shares: int = 1,
    ) -> Tests:
        with scratch_folder() as folder:
            fill(folder)
            return (
                self.grader_for(trajectory).grade(step, folder, digest_of(folder), shares)[0].tests
            )


def _reference(trajectory: Trajectory, number: int) -> Callable[[Path], None]:
    return lambda workspace: lay_out_solution(trajectory, number, workspace)


def _starter(trajectory: Trajectory) -> Callable[[Path], None]:
    return lambda workspace: (
        trajectory.lay(trajectory.starter, workspace) if trajectory.starter else None
    )
