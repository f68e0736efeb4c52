"""Two groups of a history's commits, side by side."""

from metrics.history.results import Side, Split
from runner.reports.document import Block, Section, Table, Text, warnings
from runner.reports.figures import UNKNOWN, bounds, figure, interval, percent, points


def split_verdict(split: Split) -> list[Block]:
    said = Text(f"{_comparison(split)} {split.caveat}".strip())
    return [said, *warnings(split.warnings)]


def split_section(split: Split, *said: Block) -> Section:
    return Section("Side by side", [*said, _table(split)])


def _comparison(split: Split) -> str:
    gap, (first, second) = split.difference, split.sides
    if gap is None or gap.estimate is None:
        return ""
    is_clear = gap.low is not None and gap.high is not None and not gap.low <= 0 <= gap.high
    word = "more" if gap.estimate > 0 else "less"
    verdict = (
        f"'{first.name}' adds {word} wear than"
        if is_clear
        else f"'{first.name}' does not clearly differ from"
    )
    return (
        f"For each line written, {verdict} '{second.name}': {interval(gap, '+.2f', ' worn lines')}."
    )


def _table(split: Split) -> Table:
    sides = [*split.sides, *filter(None, [split.bots])]
    table, columns = Table.of([""], [side.name for side in sides]), list(map(_cells, sides))
    for label in columns[0]:
        if set(cells := [column[label] for column in columns]) != {UNKNOWN}:
            table.add_row(label, *cells)
    return table


def _cells(side: Side) -> dict[str, str]:
    wear = side.wear_per_line
    return {
        "commits": f"{side.commits:,}",
        "that edit source": f"{side.compared:,}",
        "source lines written": figure(side.lines_written, ","),
        "change in worn lines": figure(side.worn_lines_added, "+,"),
        "wear per line written": figure(wear.estimate, "+.2f") if wear else UNKNOWN,
        "its 95% interval": bounds(wear.low, wear.high, "+.2f") if wear else UNKNOWN,
        "change in eroded mass": figure(side.eroded_mass_added, "+,.0f"),
        "edits that add wear": percent(side.share_adding_wear),
        "early rework": percent(side.early_rework.share if side.early_rework else None),
        "in 100 commits": points(side.rate.per_hundred_commits) if side.rate else UNKNOWN,
    }
