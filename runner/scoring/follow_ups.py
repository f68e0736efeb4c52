"""What a follow-up fixed, broke and cost: at one checkpoint, and over a run."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from metrics import Measurement
from metrics.grading.results import Grade
from metrics.grading.scores import ISOLATED, pass_rate, regressed
from metrics.stats.clusters import cluster_mean
from metrics.stats.estimates import Estimate
from runner.scoring.run_results import CheckpointRow, FollowUp, FollowUpTotals, SnapshotFigures
from runner.scoring.snapshots import changed_lines, is_representative
from runner.scoring.usage import total
from runner.store.ledger import Ledger
from runner.store.records import FollowUpRecord

_CODE = ("sloc", "erosion", "verbosity", "sound_share")
_CHANGES = ("strict_pass_rate", "isolated_pass_rate", "sound_share", "erosion", "verbosity")
# A snapshot's test results and its figures.
_Observed = tuple[Grade | None, Measurement | None]


def follow_up_of(ledger: Ledger, record: FollowUpRecord) -> FollowUp:
    number = record.checkpoint
    before, after = _before_and_after(ledger, record)
    first = ledger.first_turns.get(number) or ledger.turns[number]
    tests = {}
    if before[0] and after[0]:
        old, new = before[0].tests, after[0].tests
        tests = {"fixed": regressed(old, new), "broke": regressed(new, old)}
    has_snapshot = record.net_changes is not None or record.strict is not None
    return FollowUp(
        **_figures(record.commit, *after),
        before=SnapshotFigures(**_figures(first.commit, *before)),
        **tests,
        stop_reason=record.end.stop_reason,
        cost=record.end.usage.cost if record.end.usage else None,
        agent_seconds=record.end.seconds,
        churn=sum(changed_lines(record.changes)) if has_snapshot else None,
    )


def _before_and_after(ledger: Ledger, record: FollowUpRecord) -> tuple[_Observed, _Observed]:
    graded, source = ledger.grades.get(record.checkpoint), ledger.sources.get(record.checkpoint)
    own = (graded.grade if graded else None, source.strict if source else None)
    if record.net_changes is None:
        return own, (record.grade, record.strict)
    first = (
        graded.before_follow_up if graded else None,
        source.before_follow_up if source else None,
    )
    return first, own


def _figures(commit: str, grade: Grade | None, code: Measurement | None) -> dict[str, Any]:
    return {
        "commit": commit,
        "strict_pass_rate": pass_rate(grade.tests) if grade else None,
        "isolated_pass_rate": pass_rate(grade.tests, ISOLATED) if grade else None,
        **{name: getattr(code, name) for name in _CODE if code and is_representative(code)},
    }


def follow_up_totals(rows: Sequence[CheckpointRow]) -> FollowUpTotals | None:
    turns = [(row.trajectory, row.follow_up) for row in rows if row.follow_up]
    if not turns:
        return None
    each = [turn for _, turn in turns]
    return FollowUpTotals(
        turns=len(each),
        fixed=_count([turn.fixed for turn in each]),
        broke=_count([turn.broke for turn in each]),
        cost=total([turn.cost for turn in each]),
        changes={name: _change(turns, name) for name in _CHANGES},
    )


def _count(tests: Sequence[list[str] | None]) -> int | None:
    return None if None in tests else sum(map(len, filter(None, tests)))


def _change(turns: Sequence[tuple[str, FollowUp]], name: str) -> Estimate:
    changes = defaultdict(list)
    for trajectory, turn in turns:
        before, after = getattr(turn.before, name), getattr(turn, name)
        if before is not None and after is not None:
            changes[trajectory].append(after - before)
    return cluster_mean(list(map(fmean, changes.values()))).within(-1, 1)
