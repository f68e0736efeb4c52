"""How fast each trial's code wore, per amendment."""

from collections.abc import Sequence
from pathlib import Path

from metrics.history.diffs import Edge, line_diffs
from metrics.history.lineage import Lineage, Rework
from metrics.history.repository import Repository
from metrics.source.profiles import WORKSPACE
from metrics.source.roles import Roles
from metrics.stats.trends import trend
from runner.scoring.run_results import CheckpointRow, Depreciation
from runner.store.ledger import Ledger
from workspaces import WorkspaceError


def build_depreciation(
    rows: Sequence[CheckpointRow], ledger: Ledger, snapshots: Path
) -> Depreciation:
    """One trial's rates of wear.

    `rows` are one trial's. The revelation is no amendment, and nor is the first turn.
    """
    own = [row for row in rows if not row.revelation]
    return Depreciation(
        trajectory=rows[0].trajectory,
        trial=rows[0].trial,
        rate=trend((row.checkpoint, row.sound_share) for row in own),
        eroded_mass_rate=trend((row.checkpoint, row.eroded_mass) for row in own),
        cost_rate=trend((row.checkpoint, row.cost) for row in own[1:]),
        early_rework=_rework(ledger, len(own), snapshots),
    )


def _rework(ledger: Ledger, last: int, snapshots: Path) -> Rework | None:
    """The lines of one turn that the next replaced. What was planted between them is neither."""
    steps: dict[Edge, float | None] = {}
    parent = ledger.start.commit if ledger.start else None
    for number in range(1, min(last, len(ledger.turns)) + 1):
        for record, time in ((ledger.turns[number], number), (ledger.plantings.get(number), None)):
            if record and record.commit != parent:
                steps[record.commit, parent] = time
                parent = record.commit
    if len(steps) < 2 or not snapshots.is_dir():
        return None
    try:
        diffs = line_diffs(Repository.bare(snapshots), list(steps), (), cache=False)
    except WorkspaceError:
        return None
    roles = Roles(WORKSPACE)
    lineage = Lineage(list(steps.values()), 1, lambda path: roles.of(path, {}) == "source")
    return lineage.follow(diffs).rework()
