"""A history for the terminal."""

from collections.abc import Iterator
from dataclasses import asdict

from rich.console import RenderableType
from rich.table import Table

from metrics.history.lineage import Rework
from metrics.history.results import History, Point, Side, Split
from metrics.history.walking import HistoryRequest
from metrics.stats.estimates import Estimate
from runner.reports.blocks import linked
from runner.reports.measure_table import language_table
from runner.reports.terminal import (
    SOUND,
    UNKNOWN,
    figure,
    heading,
    new_table,
    percent,
    plain,
    points,
)
from runner.reports.view import View, listed

ENDS = {
    "source lines": ("sloc", ","),
    "sound share": ("sound_share", ".1%"),
    "erosion": ("erosion", ".3f"),
    "eroded mass": ("eroded_mass", ",.0f"),
    "verbosity": ("verbosity", ".3f"),
    "maintainability": ("maintainability", ".1f"),
}
_ROWS = 5
_MARKED_FALL = 0.05


def history_view(history: History, request: HistoryRequest) -> View:
    def html() -> str:
        from runner.reports.html.history_page import history_page

        return history_page(history, request).render()

    tables = {name: listed(name) for name in ("commits", "hotspots")}
    return View(lambda: asdict(history), tables, lambda: _text(history), html)


def answer(history: History) -> str:
    if history.last is None:
        return "No commit has source that can be measured."
    rate, unit = history.rate.per_hundred_commits, "in 100 commits"
    if rate.low is None or rate.high is None:
        return "There are too few commits to say whether this code is wearing out."
    if rate.high < 0:
        verdict = "This code is wearing out."
    elif rate.low > 0:
        verdict = "This code is getting sounder."
    elif history.peak and _fall(history.peak, history.last) >= _MARKED_FALL:
        verdict = f"This code has worn since {history.peak.date[:10]}, but at no steady rate."
    else:
        verdict = "This code shows no clear wear."
    return f"{verdict} Its sound share moves by {points(rate)} {unit}."


def _fall(peak: Point, last: Point) -> float:
    return (peak.sound_share or 0) - (last.sound_share or 0)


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


def _text(history: History) -> Iterator[RenderableType]:
    sample = f", sampled by {history.sample}" if history.sample else ""
    name = f"{history.repository}/{history.folder}".rstrip("/")
    yield plain(f"{name}: {len(history.commits)} commits{sample}.", "dim")
    yield plain(answer(history), "bold")
    yield from map(plain, details(history))
    if history.first and history.last:
        yield from ("", ends_table(history.first, history.last))
    yield from language_table(history.languages)
    yield from sections(history, _ROWS)
    yield from ("", plain(SOUND, "dim"))
    yield from (plain(f"Warning: {warning}", "yellow") for warning in history.warnings)


def sections(history: History, rows: int | None) -> Iterator[RenderableType]:
    if history.costliest:
        what = (
            "Periods that cost most, by their end" if history.sample else "Commits that cost most"
        )
        yield from (*heading(what), _costliest(history, rows))
    if history.hotspots:
        yield from heading("Hotspots: eroded functions that keep changing")
        yield _hotspots(history, rows)
    if history.split:
        yield from (*heading("Side by side"), _split(history.split), plain(history.split.caveat))
    if history.panel:
        yield from heading(f"Its Python, beside {history.panel[0].packages} well-kept packages")
        yield _panel(history)


def ends_table(first: Point, last: Point) -> Table:
    table = new_table([""], [f"{end.date[:10]} {end.sha[:8]}" for end in (first, last)])
    for label, (name, form) in ENDS.items():
        table.add_row(label, *(figure(getattr(end, name), form) for end in (first, last)))
    return table


def _costliest(history: History, rows: int | None) -> Table:
    table = new_table(["commit", "date", "subject"], ["worn lines", "eroded mass"])
    for each in history.costliest[:rows]:
        subject = each.subject if len(each.subject) <= 30 or not rows else f"{each.subject[:27]}..."
        added = figure(each.worn_lines_added, "+,"), figure(each.eroded_mass_added, "+,.0f")
        name = linked(each.tag or each.sha[:8], f"commit-{each.sha}")
        table.add_row(
            name if rows is None else plain(name.plain), each.date[:10], plain(subject), *added
        )
    return table


def _hotspots(history: History, rows: int | None) -> Table:
    table = new_table(["function"], ["complexity", "commits"])
    for spot in history.hotspots[:rows]:
        name = plain(spot.function) + "\n" + plain(f"{spot.path}:{spot.line}", "dim")
        table.add_row(name, str(spot.complexity), str(spot.commits))
    return table


def _split(split: Split) -> Table:
    table = new_table([""], [plain(side.name) for side in split.sides])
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
    table = new_table([""], ["here", "their median", "packages that do better"])
    for each in history.panel:
        values = f"{each.value:.3f}", f"{each.panel_median:.3f}", str(each.packages_better)
        table.add_row(each.figure.replace("_", " "), *values)
    return table
