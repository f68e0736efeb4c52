"""Grade and measure a stored snapshot."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from metrics import measure
from metrics.grading.grader import Grader
from runner.store.folders import TrialFolder
from runner.store.ledger import Ledger
from runner.store.records import GradeRecord, SourceRecord
from trajectories import Checkpoint
from workspaces.files import scratch_folder
from workspaces.snapshots import Snapshots


@dataclass(frozen=True)
class Evaluation:
    grader: Grader
    folder: TrialFolder
    ledger: Ledger

    def grade(self, checkpoint: Checkpoint) -> None:
        tree = self.ledger.turns[checkpoint.number].tree
        with self._exported(tree) as solution:
            grade, output = self.grader.grade(checkpoint, solution, tree)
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
        with self._exported(tree) as code:
            strict, scbench = measure(code, profile="strict"), measure(code, profile="scbench")
        self.ledger.append(
            SourceRecord(checkpoint=checkpoint.number, tree=tree, strict=strict, scbench=scbench)
        )

    @contextmanager
    def _exported(self, tree: str) -> Iterator[Path]:
        with scratch_folder() as scratch:
            Snapshots(self.folder.snapshots).export(tree, scratch / "snapshot")
            yield scratch / "snapshot"
