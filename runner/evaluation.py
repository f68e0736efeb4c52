"""Grade and measure a stored snapshot."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from metrics import measure
from metrics.grading.grader import Grader
from metrics.source.scb_check import ScbCheckProgram
from runner.store.folders import TrialFolder
from runner.store.ledger import Ledger
from runner.store.records import GradeRecord, SourceRecord
from trajectories import Checkpoint
from workspaces.files import scratch_folder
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
        tree = self.ledger.turns[checkpoint.number].tree
        with self.exported(tree) as code:
            strict, scbench = measure(code, workspace=True), measure(code, profile="scbench")
            if self.scb_check:
                scbench = replace(scbench, scb_check=self.scb_check.score(code))
        self.ledger.append(
            SourceRecord(checkpoint=checkpoint.number, tree=tree, strict=strict, scbench=scbench)
        )

    @contextmanager
    def exported(self, tree: str) -> Iterator[Path]:
        with scratch_folder() as scratch:
            Snapshots(self.folder.snapshots).export(tree, scratch / "snapshot")
            yield scratch / "snapshot"
