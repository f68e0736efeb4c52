"""How fast each trial's code wore, per amendment."""

from pathlib import Path

from metrics.history.diffs import Edge, line_diffs
from metrics.history.lineage import Lineage, Rework
from metrics.history.repository import Repository
from metrics.source.profiles import WORKSPACE
from metrics.source.programs import CODE_SUFFIXES, as_if_parsed
from metrics.source.roles import Roles
from metrics.stats.trends import trend
from runner.scoring.run_results import Depreciation
from runner.scoring.stored_trial import StoredTrial
from runner.scoring.units import SHARE_SLOPE
from runner.store.ledger import Ledger
from workspaces import WorkspaceError


def build_depreciation(trial: StoredTrial) -> Depreciation:
    return Depreciation(
        trajectory=trial.trajectory,
        trial=trial.number,
        rate=trend(trial.series("sound_share")).within(*SHARE_SLOPE.bounds),
        eroded_mass_rate=trend(trial.series("eroded_mass")),
        cost_rate=trend(trial.series("cost")),
        early_rework=None
        if trial.ledger.references
        else _rework(trial.ledger, len(trial.steps), trial.folder.snapshots),
    )


def _rework(ledger: Ledger, last: int, snapshots: Path) -> Rework | None:
    """The lines of one turn that the next replaced. What happened between them is neither."""
    steps: dict[Edge, float | None] = {}
    parent = ledger.start.commit if ledger.start else None
    for number in range(1, min(last, ledger.last_turn) + 1):
        for record, time in ((ledger.turns[number], number), (ledger.before(number + 1), None)):
            if record and record.commit != parent:
                steps[record.commit, parent] = time
                parent = record.commit
    if len(steps) < 2 or not snapshots.is_dir():
        return None
    roles, executed = Roles(WORKSPACE), ledger.executed_by(last)
    try:
        diffs = line_diffs(
            Repository.bare(snapshots), list(steps), executed, cache=False, suffixes=CODE_SUFFIXES
        )
    except WorkspaceError:
        return None

    def is_source(path: str) -> bool:
        return path in executed or roles.of(as_if_parsed(path), {}) == "source"

    return Lineage(list(steps.values()), 1, is_source).follow(diffs).rework()
