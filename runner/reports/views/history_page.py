"""A history's page: is this codebase wearing out?"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import PurePosixPath

from metrics.gate.change import Change
from metrics.history.hosts import commit_url
from metrics.history.repository import Repository
from metrics.history.results import History, Hotspot, Point
from metrics.history.walking import HistoryRequest
from metrics.source.examining import Examiner
from metrics.source.profiles import STRICT
from metrics.source.roles import Roles
from metrics.wording import counted
from runner.reports.charts import BarChart, CommitMark, HistoryChart, NamedValue
from runner.reports.document import (
    Block,
    ChartRow,
    Document,
    Listing,
    Section,
    Table,
    Text,
    in_sequence,
)
from runner.reports.figures import figure
from runner.reports.view import View, listed
from runner.reports.views.history import (
    ENDS,
    ends_table,
    footnotes,
    history_document,
    history_header,
    sections,
)
from runner.reports.views.history_places import place, where
from runner.reports.views.measure import language_table

_MOST_MARKS, _HOTSPOTS, _BYTES = 60, 10, 12_000
_NAME_LENGTH = 25
_CURVES = {"sound_share": ("Sound share", ".1%"), "eroded_mass": ("Eroded mass", ",.0f")}


def history_page(history: History, request: HistoryRequest | None) -> Document:
    """The page. Without a `request`, it reads no code from the repository."""
    line, marked = _marked(history)
    first, last = history.first, history.last
    header = replace(history_header(history), tiles=list(_tiles(last)) if last else [])
    charts = ChartRow([_curve(name, line, marked, history.costliest) for name in _CURVES])
    legend = "Each mark leads to its commit. A chart's table has those that found no room."
    ends = [ends_table(first, last)] if first and last else []
    spots = [ChartRow([_hotspots(history.hotspots[:_HOTSPOTS])])] if history.hotspots else []
    body = [
        Section("Over time", [charts, Text(legend, "muted"), *ends]),
        Section(
            "Where", [*spots, *(replace(each, is_folded=True) for each in where(history, None))]
        ),
        Section("In detail", [*sections(history, None), *language_table(history.languages)]),
        Section("Notes", footnotes(history)),
    ]
    commits = [_commit(history, request, point) for point in marked]
    return Document(
        body,
        header,
        [
            *in_sequence(commits, "commit"),
            *in_sequence(list(_functions(history, request)), "hotspot"),
        ],
    )


def _marked(history: History) -> tuple[list[Point], list[Point]]:
    """The commits that make the curve, and those few that get a mark and evidence."""
    line = [point for point in history.commits if point.on_main_line or history.sample]
    sampled = [*line[:: math.ceil(len(line) / _MOST_MARKS)], line[-1], *history.costliest]
    return line, sorted({point.sha: point for point in sampled}.values(), key=lambda p: p.date)


def _tiles(last: Point) -> Iterator[tuple[str, str]]:
    for meaning, (name, form) in ENDS.items():
        yield figure(getattr(last, name), form), f"{meaning}, now"


def _curve(
    name: str, line: Sequence[Point], marked: Sequence[Point], costliest: Sequence[Point]
) -> HistoryChart:
    title, form = _CURVES[name]
    table, marks = Table.of(["commit", "date"], [title.lower()]), []
    for point in marked:
        value, link, when = getattr(point, name), f"commit-{point.sha}", point.date
        says = f"{when[:10]}: {figure(value, form)}. {point.subject[:80]}"
        marks.append(
            CommitMark(datetime.fromisoformat(when), value, point in costliest, says, link)
        )
        table.add_row(Text(point.sha[:8], link=link), when[:10], figure(value, form))
    ordered = sorted(line, key=lambda point: point.date)
    values = [(datetime.fromisoformat(point.date), getattr(point, name)) for point in ordered]
    return HistoryChart(title, table, values, marks, is_percent=name == "sound_share")


def _hotspots(spots: Sequence[Hotspot]) -> BarChart:
    table, bars = Table.of(["function"], ["weight"]), []
    for number, spot in enumerate(spots):
        place, link = f"{spot.path}:{spot.line}: {spot.function}", f"hotspot-{number}"
        table.add_row(Text(place, link=link), f"{spot.weight:,.0f}")
        bars.append(NamedValue(_short_name(spot), spot.weight, place, link))
    title = "Hotspots: eroded functions that keep changing"
    return BarChart(title, table, bars, axis="mass \N{MULTIPLICATION SIGN} commits")


def _short_name(spot: Hotspot) -> str:
    function = re.sub(r"(\.<[^.]*>)+$", "", spot.function).rpartition(".")[2]
    with_file = f"{PurePosixPath(spot.path).stem}.{function}"
    return with_file if len(with_file) <= _NAME_LENGTH else function


def _commit(history: History, request: HistoryRequest | None, point: Point) -> Section:
    table = Table.of([""], ["after it", "added"])
    for meaning, (name, form) in ENDS.items():
        added = getattr(point, f"{name}_added", None)
        table.add_row(
            meaning,
            figure(getattr(point, name), form),
            "" if added is None else figure(added, "+,.0f"),
        )
    about = Text(
        f"{point.sha}, {point.date[:10]}, by {point.author}",
        "muted",
        url=history.host and commit_url(history.host, point.sha),
    )
    reason = [Text(point.reason, "warning")] if point.reason else []
    parts: list[Block] = [about, *reason, table]
    if request and point in history.costliest:
        parts.append(
            Listing("Functions that got worse", _worse(request, point), _BYTES, is_open=True)
        )
    return Section((request and point.subject) or point.sha[:8], parts, f"commit-{point.sha}")


def _worse(request: HistoryRequest, point: Point) -> str:
    repository = Repository.open(request.repository, request.folder)
    reading = Roles(STRICT, request.exclude), Examiner(STRICT, request.cache, request.jobs)
    change = Change.between(repository, point.compared_with or "", point.sha, *reading, whole=False)
    return "\n".join(
        f"{each.path}:{each.line}: {each.function}: {each.reason}" for each in change.worsened
    )


def _functions(history: History, request: HistoryRequest | None) -> Iterator[Section]:
    repository = request and Repository.open(request.repository, request.folder)
    for number, spot in enumerate(history.hotspots[:_HOTSPOTS]):
        facts = f"Complexity {spot.complexity} over {spot.sloc} lines."
        code = _code(repository, history.commits[-1].sha, spot) if repository else ()
        said = Text(f"{facts} {counted(spot.commits, 'commit')} changed it.")
        yield Section(
            spot.function, [place(history, spot.path, spot.line), said, *code], f"hotspot-{number}"
        )


def _code(repository: Repository, commit: str, spot: Hotspot) -> Iterator[Listing]:
    if file := repository.file_at(commit, repository.folder + spot.path):
        code = b"\n".join(file.splitlines()[spot.line - 1 : spot.last_line])
        yield Listing("Its code", code.decode(errors="replace"), _BYTES, is_open=True)


def history_view(history: History, request: HistoryRequest | None) -> View:
    return View(
        lambda: asdict(history),
        {name: listed(name) for name in ("commits", "hotspots", "clones", "folders")},
        lambda: history_document(history),
        lambda: history_page(history, request),
    )
