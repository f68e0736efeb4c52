"""A repository's history: whether it is wearing out, since when, and where."""

from collections.abc import Iterator, Sequence

from metrics.history.hosts import commit_url
from metrics.history.results import History, Point
from metrics.wording import counted
from runner.reports.document import (
    Block,
    Column,
    Document,
    Header,
    Section,
    Table,
    Text,
    details,
)
from runner.reports.figures import figure, percent, points
from runner.reports.views.caveats import further_warnings, leading_warnings
from runner.reports.views.history_places import where, worst_places
from runner.reports.views.history_split import split_section, split_verdict
from runner.reports.views.measure import language_table
from runner.reports.views.unread import other_languages_note, unparsed_note
from runner.scoring.codebase import wear_of

ENDS = {
    "source lines": ("sloc", ","),
    "sound share": ("sound_share", ".1%"),
    "erosion": ("erosion", ".3f"),
    "eroded mass": ("eroded_mass", ",.0f"),
    "verbosity": ("verbosity", ".3f"),
    "maintainability": ("maintainability", ".1f"),
}
_LEGEND = (
    "A line is sound unless it is in a tangled function, is copied, or is long-winded. Erosion is "
    "the share of tangled code, eroded mass its size, and verbosity the share of the other two."
)
_ROWS = 5
_NOTABLE_SHARE = 0.05
_MARKED_GROWTH = 1.5


def history_header(history: History) -> Header:
    sample = f", sampled by {history.sample}" if history.sample else ""
    name = f"{history.repository}/{history.folder}".rstrip("/")
    return Header(
        subject=f"{name}: {counted(len(history.commits), 'commit')}{sample}",
        answer=_answer(history),
        certainty=_certainty(history),
        details=list(_details(history)),
        warnings=leading_warnings(_warnings(history)),
    )


def _answer(history: History) -> str:
    wear, last = wear_of(history), history.last
    if last is None:
        return "No commit has source that can be measured."
    sound = f"{percent(last.sound_share)} of it is sound"
    since = history.peak.date[:10] if history.peak else ""
    verdict = {
        "too_few_commits": f"There are too few commits to say whether this code wears; {sound}.",
        "wearing": f"This code is wearing out, and {sound}.",
        "improving": f"This code is getting sounder, and {sound}.",
        "past_its_peak": f"This code has worn since {since}, at no steady rate, and {sound}.",
        "unclear": f"This code is {percent(last.sound_share)} sound, with no clear trend.",
    }[wear]
    return " ".join([verdict, *_growth(last, history.commits)])


def _certainty(history: History) -> str:
    rate, wear = history.rate.per_hundred_commits, wear_of(history)
    if wear in ("no_source", "too_few_commits"):
        return ""
    meaning = (
        "which is a clear trend"
        if wear in ("wearing", "improving")
        else "too little or too unsteady to be a trend"
    )
    return f"Its sound share moves by {points(rate)} in 100 commits, {meaning}."


def _growth(last: Point, commits: Sequence[Point]) -> Iterator[str]:
    """How far the tangled code has grown, which a steady share does not show."""
    # From a project's first few lines, any growth is huge.
    grown = (each for each in commits if 10 * (each.sloc or 0) >= (last.sloc or 0))
    first = next((each for each in grown if each.eroded_mass), last)
    mass, lines = (
        getattr(last, name) / (getattr(first, name) or 1) for name in ("eroded_mass", "sloc")
    )
    if mass >= _MARKED_GROWTH:
        yield (
            f"Since {first.date[:10]}, its eroded mass has grown {mass:,.1f}-fold, and it has "
            f"{lines:,.1f} times the lines."
        )


def _unread(history: History) -> tuple[list[str], bool]:
    """The notes on source that is in no figure, and whether there is much of it."""
    said = [*unparsed_note(history.unparsed), *other_languages_note(history.other_languages)]
    lines = sum(each.lines for part in (history.unparsed, history.other_languages) for each in part)
    return said, lines > _NOTABLE_SHARE * ((history.last and history.last.sloc) or 0)


def _warnings(history: History) -> list[str]:
    said, is_notable = _unread(history)
    gap = (
        []
        if history.complete
        else [f"The newest commit has no figures: {history.commits[-1].reason}."]
    )
    return [*gap, *history.warnings, *said * is_notable]


def footnotes(history: History) -> list[Block]:
    said, is_notable = _unread(history)
    small = [Text(each, "muted") for each in said if not is_notable]
    if history.rate.per_year.estimate is not None:
        yearly = points(history.rate.per_year)
        small.insert(
            0, Text(f"Fitted against the calendar, the sound share moves by {yearly} a year.")
        )
    return [*small, *further_warnings(_warnings(history))]


def _details(history: History) -> Iterator[str]:
    peak, last = history.peak, history.last
    if peak and last and peak.sha != last.sha:
        yield (
            f"It was soundest on {peak.date[:10]} ({peak.sha[:8]}), at "
            f"{figure(peak.sound_share, '.1%')}. It is now at {figure(last.sound_share, '.1%')}."
        )
    rework = history.early_rework
    if rework.share is not None:
        yield (
            f"Early rework: {percent(rework.share)} of {counted(rework.written, 'new line')} were "
            f"replaced or deleted within {history.rework_days:g} days."
        )
    if money := history.money:
        added = figure(money.added, "+,.0f")
        yield f"{money.assumption} That makes {money.worn_now:,.0f} ({added} here)."


def history_document(history: History) -> Document:
    ends = [ends_table(history.first, history.last)] if history.first and history.last else []
    split = split_verdict(history.split) if history.split else []
    rest: list[Block] = [
        *language_table(history.languages),
        *where(history, _ROWS),
        *sections(history, _ROWS),
    ]
    blocks: list[Block] = [
        *ends,
        Text(_LEGEND, "muted"),
        *worst_places(history),
        Section("", split),
    ]
    return Document(
        [*blocks, details(*rest, Section("", footnotes(history)))], history_header(history)
    )


def sections(history: History, rows: int | None) -> Iterator[Section]:
    """The tables of details, each with so many rows. With all their rows, commits are links."""
    if history.costliest:
        what = (
            "Periods that cost most, by their end" if history.sample else "Commits that cost most"
        )
        yield Section(what, [_costliest(history, rows)])
    if history.split:
        yield split_section(history.split, *(() if rows else split_verdict(history.split)))
    if history.panel:
        title = f"Its Python, beside {history.panel[0].packages} well-kept packages"
        yield Section(title, [_panel(history)])


def ends_table(first: Point, last: Point) -> Table:
    table = Table.of([""], [f"{end.date[:10]} {end.sha[:8]}" for end in (first, last)])
    for label, (name, form) in ENDS.items():
        table.add_row(label, *(figure(getattr(end, name), form) for end in (first, last)))
    return table


def _costliest(history: History, rows: int | None) -> Table:
    figures = Table.of(["commit"], ["date", "worn lines", "eroded mass"]).columns
    table = Table([*figures, Column("subject")])
    for each in history.costliest[:rows]:
        subject = each.subject if len(each.subject) <= 30 or not rows else f"{each.subject[:27]}..."
        added = figure(each.worn_lines_added, "+,"), figure(each.eroded_mass_added, "+,.0f")
        link, url = (
            None if rows else f"commit-{each.sha}",
            history.host and commit_url(history.host, each.sha),
        )
        name = Text(each.tag or each.sha[:8], link=link, url=url)
        table.add_row(name, each.date[:10], *added, subject)
    return table


def _panel(history: History) -> Table:
    table = Table.of([""], ["here", "their median", "packages that do better"])
    for each in history.panel:
        values = f"{each.value:.3f}", f"{each.panel_median:.3f}", str(each.packages_better)
        table.add_row(each.figure.replace("_", " "), *values)
    return table
