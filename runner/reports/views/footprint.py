"""What an agent added at each checkpoint, beside what the reference added."""

from collections.abc import Iterator, Sequence

from metrics.history.footprint import Footprint
from runner.reports.document import Block, Table, Text
from runner.reports.figures import UNKNOWN, figure, percent
from runner.scoring.metrics import FOOTPRINT
from runner.scoring.run_results import CheckpointRow

SMALLEST = "Doing nothing leaves the smallest footprint, so read it beside the tests."
_LEGEND = (
    "The lines, worn lines and eroded mass that each turn added, and the functions that it made "
    "worse. Any figures in brackets are the reference's."
)
_COLUMNS = ("#", "new tests", "lines added", "worn added", "mass added", "made worse")


def footprint_table(rows: Sequence[CheckpointRow]) -> Iterator[Block]:
    if not any(row.footprint or row.reference_footprint for row in rows):
        return
    has_reference = any(row.reference_footprint for row in rows)
    table = Table.of(right=_COLUMNS)
    for row in rows:
        pairs = zip(_figures(row.footprint), _figures(row.reference_footprint), strict=True)
        cells = (f"{own} ({theirs})" if has_reference else own for own, theirs in pairs)
        table.add_row(str(row.checkpoint), percent(row.isolated_pass_rate), *cells)
    yield from (table, Text(_LEGEND, "muted"))


def against_reference(rows: Sequence[CheckpointRow]) -> Iterator[str]:
    """The sums of both footprints, over the checkpoints at which both did the whole job."""
    solved = [row for row in rows if row.strict_pass_rate == 1]
    pairs = [(row.footprint, row.reference_footprint) for row in solved]
    if known := [pair for pair in pairs if all(pair)]:
        lines, worn, mass, worse = (
            "{:,.0f} against {:,.0f}".format(
                *(sum(getattr(pair[side], name) for pair in known) for side in (0, 1))
            )
            for name in FOOTPRINT
        )
        yield (
            f"Over {len(known)} of its solved checkpoints, its footprint against the reference's "
            f"is: lines {lines}, worn lines {worn}, eroded mass {mass}, functions made worse "
            f"{worse}."
        )


def _figures(footprint: Footprint | None) -> list[str]:
    return [
        figure(getattr(footprint, name), ",.0f") if footprint else UNKNOWN for name in FOOTPRINT
    ]
