"""Grade and measure a snapshot, and append what was observed."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from metrics.grading.grader import Grader
from metrics.source.scb_check import ScbCheckProgram
from runner.runs.controls import ControlledGrading
from runner.runs.inputs import Inputs
from runner.runs.measuring import Measurer
from runner.runs.resources import CachedGrade, SharedResources
from runner.store.folders import TrialFolder
from runner.store.ledger import Ledger
from runner.store.records import GradeRecord
from trajectories import Checkpoint
from workspaces.files import write_atomically
from workspaces.git.checkouts import Checkouts
from workspaces.git.snapshots import Snapshots

_MOST_SHARES = 8


@dataclass(frozen=True)
class Evaluation:
    """The grading and measuring of one trial's snapshots.

    `last` is the last checkpoint that has tests.
    """

    grader: Grader
    folder: TrialFolder
    ledger: Ledger
    last: Checkpoint
    resources: SharedResources
    inputs: Inputs
    scb_check: ScbCheckProgram | None = None

    @cached_property
    def checkouts(self) -> Checkouts:
        return Checkouts(Snapshots(self.folder.snapshots))

    @cached_property
    def _measurer(self) -> Measurer:
        return Measurer(Snapshots(self.folder.snapshots), self.ledger, self.scb_check)

    def tested_as(self, checkpoint: Checkpoint) -> Checkpoint:
        """The checkpoint whose tests grade this one. The revelation has no tests of its own."""
        return checkpoint if checkpoint.number <= self.last.number else self.last

    def grade(self, checkpoint: Checkpoint) -> None:
        """Run the hidden tests, and record the result.

        A first grading may reuse another of the very same things. A regrading never does.
        """
        number = checkpoint.number
        tree, first = self.ledger.turns[number].tree, self.ledger.first_turns.get(number)
        graded, is_reused = self._graded(tree, checkpoint)
        before = None
        if first:
            # One grading of one tree, so that an unsteady test is not laid to the follow-up.
            before = graded if first.tree == tree else self._graded(first.tree, checkpoint)[0]
        self._record(number, graded, before, is_reused=is_reused)

    def _graded(self, tree: str, checkpoint: Checkpoint) -> tuple[CachedGrade, bool]:
        """A snapshot's grading, and whether it is reused."""
        number, step = checkpoint.number, self.tested_as(checkpoint)
        grader, start = self.grader, self.ledger.start
        sandbox = grader.environments.sandbox
        machine = (sandbox.isolation, *sandbox.tools, grader.environments.interpreter)
        limit = grader.limits.memory_bytes
        key = (tree, grader.trajectory.digest, step.number, start and start.seed, machine, limit)
        if number not in self.ledger.grades and (earlier := self.resources.recall(key)):
            return earlier, True
        idle = self.resources.cores(at_least=0, at_most=(_MOST_SHARES - 1) * grader.can_share)
        with self.checkouts.lend_to_read(tree) as solution, idle as helpers:
            grade, output = ControlledGrading(grader, step).grade(solution, tree, 1 + helpers)
        self.inputs.require_unchanged()
        place = "/".join(
            [self.folder.path.parents[2].name, *self.folder.checkpoint(number).parts[-4:]]
        )
        self.resources.remember(key, graded := CachedGrade(grade, output, place))
        return graded, False

    def measure(self, checkpoint: Checkpoint) -> None:
        number = checkpoint.number
        reference = self.resources.references.at(self.grader.trajectory, number, self.last.number)
        self.ledger.append(self._measurer.record(number, reference))

    def exported(self, tree: str) -> AbstractContextManager[Path]:
        return self.checkouts.lend(tree)

    def _record(
        self, number: int, graded: CachedGrade, before: CachedGrade | None, *, is_reused: bool
    ) -> None:
        with self.ledger.lock:
            # Named after its ledger line, so that a regrading overwrites nothing.
            path = self.folder.checkpoint(number) / f"tests-{self.ledger.length + 1}.txt"
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, graded.output)
            if before:
                write_atomically(path.with_stem(f"{path.stem}-before"), before.output)
            record = GradeRecord(
                checkpoint=number,
                tree=self.ledger.turns[number].tree,
                grade=graded.grade,
                output=path.relative_to(self.folder.path).as_posix(),
                reused_from=graded.place if is_reused else None,
                before_follow_up=before.grade if before else None,
            )
            self.ledger.append(record)
