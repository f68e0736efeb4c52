"""What follow-ups fixed, broke and cost."""

from collections.abc import Iterator, Sequence

from runner.reports.document import Table
from runner.reports.figures import STYLES, UNKNOWN, dollars, figure, percent, points
from runner.scoring.run_results import CheckpointRow, FollowUpTotals

_COLUMNS = ("follow-up", "fixed", "broke", "strict", "erosion", "churn", "cost")


def follow_up_table(rows: Sequence[CheckpointRow]) -> Iterator[Table]:
    table = Table.of(right=_COLUMNS)
    for row in rows:
        if turn := row.follow_up:
            table.add_row(
                str(row.checkpoint),
                *(UNKNOWN if each is None else str(len(each)) for each in (turn.fixed, turn.broke)),
                f"{percent(turn.before.strict_pass_rate)} to {percent(turn.strict_pass_rate)}",
                f"{figure(turn.before.erosion, '.2f')} to {figure(turn.erosion, '.2f')}",
                figure(turn.churn, "d"),
                dollars(turn.cost),
            )
    if table.rows:
        yield table


def summary(totals: FollowUpTotals | None) -> Iterator[str]:
    if totals is None:
        return
    cost = "" if totals.cost is None else f", for {dollars(totals.cost)}"
    tests = "" if totals.fixed is None else f" Tests fixed: {totals.fixed}, broken: {totals.broke}."
    yield f"Follow-ups: {totals.turns}{cost}.{tests}"
    for name in ("isolated_pass_rate", "sound_share"):
        if totals.changes[name].estimate is not None:
            yield f"Each moved the {STYLES[name].label} by {points(totals.changes[name])}."
