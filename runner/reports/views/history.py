"""A repository's history: whether it is wearing out, since when, and where."""

from collections.abc import Iterator

from metrics.history.lineage import Rework
from metrics.history.results import History, Point, Side, Split
from metrics.stats.estimates import Estimate
from runner.reports.document import (
    Column,
    Document,
    Header,
    Section,
    Table,
    Text,
    warnings,
)
from runner.reports.figures import SOUND, UNKNOWN, figure, percent, points
from runner.reports.views.measure import language_table
from runner.scoring.codebase import wear_of

ENDS = {
    "source lines": ("sloc", ","),
    "sound share": ("sound_share", ".1%"),
    "erosion": ("erosion", ".3f"),
    "eroded mass": ("eroded_mass", ",.0f"),
    "verbosity": ("verbosity", ".3f"),
    "maintainability": ("maintainability", ".1f"),
}
_ROWS = 5


def answer(history: History) -> str:
    wear, peak = wear_of(history), history.peak.date[:10] if history.peak else ""
    if wear == "no_source":
        return "No commit has source that can be measured."
    if wear == "too_few_commits":
        return "There are too few commits to say whether this code is wearing out."
    verdict = {
        "wearing": "This code is wearing out.",
        "improving": "This code is getting sounder.",
        "past_its_peak": f"This code has worn since {peak}, but at no steady rate.",
        "unclear": "This code shows no clear wear.",
    }[wear]
    rate = points(history.rate.per_hundred_commits)
    return f"{verdict} Its sound share moves by {rate} in 100 commits."


def details(history: History) -> Iterator[str]:
    peak, last = history.peak, history.last
    if not history.complete:
        yield f"The newest commit has no figures: {history.commits[-1].reason}."
    if history.rate.per_year.estimate is not None:
        yield f"Fitted against the calendar, it moves by {points(history.rate.per_year)} a year."
    if peak and last and peak.sha != last.sha:
        yield (
            f"It was soundest on {peak.date[:10]} ({peak.sha[:8]}), at "
            f"{figure(peak.sound_share, '.1%')}. It is now at {figure(last.sound_share, '.1%')}."
        )
    rework = history.early_rework
    if rework.share is not None:
        yield (
            f"Early rework: {percent(rework.share)} of {rework.written:,} new lines were replaced "
            f"or deleted within {history.rework_days:g} days."
        )
    if money := history.money:
        yield f"{money.assumption} That makes {money.worn_now:,.0f} ({money.added:+,.0f} here)."


def history_document(history: History) -> Document:
    sample = f", sampled by {history.sample}" if history.sample else ""
    name = f"{history.repository}/{history.folder}".rstrip("/")
    subject = f"{name}: {len(history.commits)} commits{sample}."
    ends = [ends_table(history.first, history.last)] if history.first and history.last else []
    body = [*ends, *language_table(history.languages), *sections(history, _ROWS)]
    return Document(
        [*body, Section("", [Text(SOUND, "muted"), *warnings(history.warnings)])],
        Header(subject, answer(history), list(details(history))),
    )


def sections(history: History, rows: int | None) -> Iterator[Section]:
    """The tables of details, each with so many rows. With all their rows, commits are links."""
    if history.costliest:
        what = (
            "Periods that cost most, by their end" if history.sample else "Commits that cost most"
        )
        yield Section(what, [_costliest(history, rows)])
    if history.hotspots:
        yield Section("Hotspots: eroded functions that keep changing", [_hotspots(history, rows)])
    if history.split:
        yield Section("Side by side", [_split(history.split), Text(history.split.caveat)])
    if history.panel:
        title = f"Its Python, beside {history.panel[0].packages} well-kept packages"
        yield Section(title, [_panel(history)])


def ends_table(first: Point, last: Point) -> Table:
    table = Table.of([""], [f"{end.date[:10]} {end.sha[:8]}" for end in (first, last)])
    for label, (name, form) in ENDS.items():
        table.add_row(label, *(figure(getattr(end, name), form) for end in (first, last)))
    return table


def _costliest(history: History, rows: int | None) -> Table:
    table = Table.of(["commit", "date", "subject"], ["worn lines", "eroded mass"])
    for each in history.costliest[:rows]:
        subject = each.subject if len(each.subject) <= 30 or not rows else f"{each.subject[:27]}..."
        added = figure(each.worn_lines_added, "+,"), figure(each.eroded_mass_added, "+,.0f")
        name = Text(each.tag or each.sha[:8], link=None if rows else f"commit-{each.sha}")
        table.add_row(name, each.date[:10], subject, *added)
    return table


def _hotspots(history: History, rows: int | None) -> Table:
    counts = (Column(title, is_right=True) for title in ("complexity", "commits"))
    table = Table([Column("function", joiner="\n"), *counts])
    for spot in history.hotspots[:rows]:
        name = [Text(spot.function), Text(f"{spot.path}:{spot.line}", "muted")]
        table.add_row(name, str(spot.complexity), str(spot.commits))
    return table


def _split(split: Split) -> Table:
    table = Table.of([""], [side.name for side in split.sides])
    first, second = map(_side_cells, split.sides)
    for label in first:
        if {first[label], second[label]} != {UNKNOWN}:
            table.add_row(label, first[label], second[label])
    return table


def _side_cells(side: Side) -> dict[str, str]:
    rework = side.early_rework or Rework(None, 0, 0)
    rate = side.rate.per_hundred_commits if side.rate else Estimate(None, None, None, 0)
    return {
        "commits": str(side.commits),
        "lines added": figure(side.sloc_added, "+,"),
        "worn lines added": figure(side.worn_lines_added, "+,"),
        "eroded mass added": figure(side.eroded_mass_added, "+,.0f"),
        "steps that add wear": percent(side.share_adding_wear),
        "early rework": percent(rework.share),
        "in 100 commits": points(rate),
    }


def _panel(history: History) -> Table:
    table = Table.of([""], ["here", "their median", "packages that do better"])
    for each in history.panel:
        values = f"{each.value:.3f}", f"{each.panel_median:.3f}", str(each.packages_better)
        table.add_row(each.figure.replace("_", " "), *values)
    return table
