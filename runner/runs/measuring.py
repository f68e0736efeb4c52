"""Measure a trial's snapshots."""

from dataclasses import replace

from metrics.history.footprint import Footprint
from metrics.history.meter import SnapshotMeter
from metrics.history.repository import Repository
from metrics.source.scb_check import ScbCheckProgram
from runner.store.ledger import Ledger
from runner.store.records import Footprints, SourceRecord
from workspaces.git.snapshots import Snapshots


class Measurer:
    """The maker of one trial's source records."""

    def __init__(
        self, snapshots: Snapshots, ledger: Ledger, scb_check: ScbCheckProgram | None = None
    ) -> None:
        self.meter = SnapshotMeter(Repository.bare(snapshots.folder))
        self._snapshots, self._ledger, self._scb_check = snapshots, ledger, scb_check

    def record(self, number: int, reference: Footprint | None = None) -> SourceRecord:
        """The measurements of a checkpoint's code, or of the starter for 0."""
        ledger, meter = self._ledger, self.meter
        snapshot, executed = ledger.turns.get(number) or ledger.start, ledger.executed_by(number)
        assert snapshot is not None
        footprints = None
        if number and (handed := ledger.before(number)):
            own = meter.footprint(handed.tree, snapshot.tree, executed)
            footprints = Footprints(own=own, reference=reference)
        scbench = meter.scbench(snapshot.tree)
        if self._scb_check:
            with self._snapshots.exported(snapshot.tree) as code:
                scbench = replace(scbench, scb_check=self._scb_check.score(code))
        before = None
        if first := ledger.first_turns.get(number):
            before = replace(meter.strict(first.tree, executed), findings=())
        return SourceRecord(
            checkpoint=number,
            tree=snapshot.tree,
            strict=meter.strict(snapshot.tree, executed),
            scbench=scbench,
            executed=executed,
            footprints=footprints,
            before_follow_up=before,
        )
