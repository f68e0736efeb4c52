"""Grade and measure a stored snapshot."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path

from metrics import measure
from metrics.grading.grader import Grader
from metrics.source.scb_check import ScbCheckProgram
from runner.store.folders import TrialFolder
from runner.store.ledger import Ledger
from runner.store.records import GradeRecord, SourceRecord, TurnRecord
from trajectories import Checkpoint
from workspaces.snapshots import Snapshots


@dataclass(frozen=True)
class Evaluation:
    """`last` is the last checkpoint that has tests."""

    grader: Grader
    folder: TrialFolder
    ledger: Ledger
    last: Checkpoint
    scb_check: ScbCheckProgram | None = None

    def tested_as(self, checkpoint: Checkpoint) -> Checkpoint:
        """The revelation has no tests of its own."""
        return checkpoint if checkpoint.number <= self.last.number else self.last

    def grade(self, checkpoint: Checkpoint) -> None:
        tree = self.ledger.turns[checkpoint.number].tree
        with self.exported(tree) as solution:
            grade, output = self.grader.grade(self.tested_as(checkpoint), solution, tree)
        # Named after its ledger line, so that a regrading overwrites nothing.
        path = self.folder.checkpoint(checkpoint.number) / f"tests-{self.ledger.length + 1}.txt"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(output)
        name = path.relative_to(self.folder.path).as_posix()
        self.ledger.append(
            GradeRecord(checkpoint=checkpoint.number, tree=tree, grade=grade, output=name)
        )

    def measure(self, checkpoint: Checkpoint) -> None:
        snapshots, turn = Snapshots(self.folder.snapshots), self.ledger.turns[checkpoint.number]
        self.ledger.append(measured(snapshots, turn, self.scb_check))

    def exported(self, tree: str) -> AbstractContextManager[Path]:
        return Snapshots(self.folder.snapshots).exported(tree)


def measured(
    snapshots: Snapshots, turn: TurnRecord, scb_check: ScbCheckProgram | None = None
) -> SourceRecord:
    with snapshots.exported(turn.tree) as code:
        strict, scbench = measure(code, workspace=True), measure(code, profile="scbench")
        if scb_check:
            scbench = replace(scbench, scb_check=scb_check.score(code))
    return SourceRecord(checkpoint=turn.checkpoint, tree=turn.tree, strict=strict, scbench=scbench)
