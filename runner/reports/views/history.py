"""A repository's history: whether it is wearing out, since when, and where."""

from collections.abc import Iterator, Sequence

from metrics.history.hosts import commit_url
from metrics.history.results import History, Point
from runner.reports.document import (
    Document,
    Header,
    Section,
    Table,
    Text,
    warnings,
)
from runner.reports.figures import SOUND, counted, figure, percent, points
from runner.reports.views.history_places import where
from runner.reports.views.history_split import split_section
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
_ROWS = 5
_MARKED_GROWTH = 1.5


def answer(history: History) -> str:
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
    rate = f"Its sound share moves by {points(history.rate.per_hundred_commits)} in 100 commits."
    return " ".join(
        [verdict, *_growth(last, history.commits), *[rate] * (wear != "too_few_commits")]
    )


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


def notes(history: History) -> list[str]:
    unread = *unparsed_note(history.unparsed), *other_languages_note(history.other_languages)
    return [*history.warnings, *unread]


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
    subject = f"{name}: {counted(len(history.commits), 'commit')}{sample}."
    ends = [ends_table(history.first, history.last)] if history.first and history.last else []
    body = [
        *ends,
        *language_table(history.languages),
        *where(history, _ROWS),
        *sections(history, _ROWS),
    ]
    return Document(
        [*body, Section("", [Text(SOUND, "muted"), *warnings(notes(history))])],
        Header(subject, answer(history), list(details(history))),
    )


def sections(history: History, rows: int | None) -> Iterator[Section]:
    """The tables of details, each with so many rows. With all their rows, commits are links."""
    if history.costliest:
        what = (
            "Periods that cost most, by their end" if history.sample else "Commits that cost most"
        )
        yield Section(what, [_costliest(history, rows)])
    if history.split:
        yield split_section(history.split)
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
        link, url = (
            None if rows else f"commit-{each.sha}",
            history.host and commit_url(history.host, each.sha),
        )
        name = Text(each.tag or each.sha[:8], link=link, url=url)
        table.add_row(name, each.date[:10], subject, *added)
    return table


def _panel(history: History) -> Table:
    table = Table.of([""], ["here", "their median", "packages that do better"])
    for each in history.panel:
        values = f"{each.value:.3f}", f"{each.panel_median:.3f}", str(each.packages_better)
        table.add_row(each.figure.replace("_", " "), *values)
    return table
