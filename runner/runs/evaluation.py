"""Grade and measure a snapshot, and append what was observed."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from metrics.grading.grader import Grader
from metrics.history.footprint import Footprint, footprint_between
from metrics.history.repository import Repository
from metrics.history.stored_files import StoredFiles
from metrics.source.measuring import measure_as_scbench, measure_snapshot
from metrics.source.scb_check import ScbCheckProgram
from runner.runs.controls import ControlledGrading
from runner.runs.inputs import Inputs
from runner.runs.resources import CachedGrade, SharedResources
from runner.store.folders import TrialFolder
from runner.store.ledger import Ledger
from runner.store.records import Footprints, GradeRecord, SourceRecord
from trajectories import Checkpoint
from workspaces.files import write_atomically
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

    def tested_as(self, checkpoint: Checkpoint) -> Checkpoint:
        """The checkpoint whose tests grade this one. The revelation has no tests of its own."""
        return checkpoint if checkpoint.number <= self.last.number else self.last

    def grade(self, checkpoint: Checkpoint) -> None:
        """Run the hidden tests, and record the result.

        A first grading may reuse another of the very same things. A regrading never does.
        """
        number, step = checkpoint.number, self.tested_as(checkpoint)
        tree, grader, start = self.ledger.turns[number].tree, self.grader, self.ledger.start
        sandbox = grader.environments.sandbox
        machine = (sandbox.isolation, *sandbox.tools, grader.environments.interpreter)
        limit = grader.limits.memory_bytes
        key = (tree, grader.trajectory.digest, step.number, start and start.seed, machine, limit)
        if number not in self.ledger.grades and (earlier := self.resources.recall(key)):
            self._record(number, earlier, is_reused=True)
            return
        idle = self.resources.cores(at_least=0, at_most=(_MOST_SHARES - 1) * grader.can_share)
        with self.exported(tree) as solution, idle as helpers:
            grade, output = ControlledGrading(grader, step).grade(solution, tree, 1 + helpers)
        self.inputs.require_unchanged()
        place = "/".join(
            [self.folder.path.parents[2].name, *self.folder.checkpoint(number).parts[-4:]]
        )
        self.resources.remember(key, graded := CachedGrade(grade, output, place))
        self._record(number, graded, is_reused=False)

    def measure(self, checkpoint: Checkpoint) -> None:
        snapshots, number = Snapshots(self.folder.snapshots), checkpoint.number
        reference = self.resources.references.at(self.grader.trajectory, number, self.last.number)
        self.ledger.append(measured(snapshots, self.ledger, number, self.scb_check, reference))

    def exported(self, tree: str) -> AbstractContextManager[Path]:
        return Snapshots(self.folder.snapshots).exported(tree)

    def _record(self, number: int, graded: CachedGrade, *, is_reused: bool) -> None:
        with self.ledger.lock:
            # Named after its ledger line, so that a regrading overwrites nothing.
            path = self.folder.checkpoint(number) / f"tests-{self.ledger.length + 1}.txt"
            path.parent.mkdir(exist_ok=True)
            write_atomically(path, graded.output)
            record = GradeRecord(
                checkpoint=number,
                tree=self.ledger.turns[number].tree,
                grade=graded.grade,
                output=path.relative_to(self.folder.path).as_posix(),
                reused_from=graded.place if is_reused else None,
            )
            self.ledger.append(record)


def measured(
    snapshots: Snapshots,
    ledger: Ledger,
    number: int,
    scb_check: ScbCheckProgram | None = None,
    reference: Footprint | None = None,
) -> SourceRecord:
    """The measurements of a checkpoint's code, or of the starter for 0."""
    snapshot, executed = ledger.turns.get(number) or ledger.start, ledger.executed_by(number)
    assert snapshot is not None
    files = StoredFiles(Repository.bare(snapshots.folder), snapshot.tree)
    strict, scbench = measure_snapshot(files, executed), measure_as_scbench(files)
    if scb_check:
        with snapshots.exported(snapshot.tree) as code:
            scbench = replace(scbench, scb_check=scb_check.score(code))
    footprints = None
    if number and (handed := ledger.before(number)):
        own = footprint_between(files.repository, handed.tree, snapshot.tree, executed)
        footprints = Footprints(own=own, reference=reference)
    return SourceRecord(
        checkpoint=number,
        tree=snapshot.tree,
        strict=strict,
        scbench=scbench,
        executed=executed,
        footprints=footprints,
    )
