"""From one checkpoint's gradings to its figures and faults, as pure functions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from runner.validation.gradings import Tests
from runner.validation.results import CheckedCheckpoint, Fault, Kind
from trajectories import Checkpoint, Trajectory
from workspaces.runtimes.protocol import file_of


def passing(tests: Tests) -> list[str]:
    return [test.id for test in tests if test.passed]


@dataclass(frozen=True)
class Graded:
    """One checkpoint's gradings.

    A grading that could not be done, or has no meaning here, is None.
    """

    trajectory: Trajectory
    step: Checkpoint
    reference: Tests | None = None
    reference_again: Tests | None = None
    previous: Tests | None = None
    null: Tests | None = None
    spam: Tests | None = None

    def figures(self) -> CheckedCheckpoint:
        reference, previous, null, spam = self.reference, self.previous, self.null, self.spam
        tests = reference or null or spam
        return CheckedCheckpoint(
            checkpoint=self.step.number,
            tests=len(tests) if tests else None,
            reference_passes=len(passing(reference)) if reference else None,
            own_tests=len(previous) if previous else None,
            previous_fails=len(previous) - len(passing(previous)) if previous else None,
            null_passes=passing(null) if null else None,
            spam_passes=passing(spam) if spam else None,
            noise_floor=self._noise_floor,
        )

    def faults(self, max_noise: float) -> Iterator[Fault]:
        if self.reference:
            yield from self._reference_faults(self.reference)
        if (
            self.previous is not None
            and self.step.changes_behaviour
            and all(test.passed for test in self.previous)
        ):
            yield self._fault(
                "nothing_new",
                f"the reference of checkpoint {self.step.number - 1} passes all of these tests.",
                "Test what it adds or changes. If that is nothing, set `changes_behaviour: false`.",
            )
        yield from self._noise_faults(max_noise)

    def _noise_faults(self, max_noise: float) -> Iterator[Fault]:
        if (floor := self._noise_floor) and floor >= max_noise:
            null, spam = passing(self.null or ()), passing(self.spam or ())
            more = f"tests, and printing the spec passes {len(spam)}" if self.spam else "new tests"
            yield self._fault(
                "noise",
                f"doing nothing passes {len(null)} of {len(self.null or ())} {more}.",
                "Make these check a result that only working code gives, or raise --max-noise.",
                dict.fromkeys(null + spam),
            )

    @property
    def _noise_floor(self) -> float | None:
        baselines = [self.null] if self.trajectory.suite else [self.null, self.spam]
        shares = [len(passing(tests)) / len(tests) for tests in baselines if tests]
        return max(shares) if len(shares) == len(baselines) else None

    def _reference_faults(self, reference: Tests) -> Iterator[Fault]:
        first, again = _outcomes(reference), _outcomes(self.reference_again or reference)
        by_outcome = defaultdict(list)
        for test in first | again:
            by_outcome[first[test] if first.get(test) == again.get(test) else None].append(test)
        if failed := by_outcome["failed"]:
            yield self._fault(
                "reference_fails",
                f"the reference fails {len(failed)} of {len(reference)} tests.",
                "Fix the reference or the tests. If an amendment reversed them, retire them.",
                failed,
            )
        if skipped := by_outcome["skipped"]:
            yield self._fault(
                "reference_skips",
                f"{len(skipped)} of {len(reference)} tests are skipped, and a skipped test does "
                "not pass, so this checkpoint cannot be strictly solved.",
                "Retire or delete them.",
                skipped,
            )
        if unsteady := by_outcome[None]:
            yield self._fault(
                "unsteady",
                f"{len(unsteady)} tests differ between two gradings of the reference.",
                "Free their outcomes and ids from timing, order, chance and the needles' values.",
                unsteady,
            )

    def _fault(self, kind: Kind, problem: str, mend: str, tests: Iterable[str] = ()) -> Fault:
        named = tuple(tests)
        file = self.trajectory.tests / (file_of(named[0]) if named else self.step.test_file)
        if self.trajectory.suite:
            file = self.trajectory.tests / (self.step.name + ".json" * bool(self.step.counted))
        number = self.step.number
        return Fault(
            kind=kind, file=str(file), checkpoint=number, problem=problem, mend=mend, tests=named
        )


def _outcomes(tests: Tests) -> dict[str, str]:
    return {test.id: test.outcome.replace("timed_out", "failed") for test in tests}
