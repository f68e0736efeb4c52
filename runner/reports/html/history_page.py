"""A history's page: is this codebase wearing out?"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath

from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.ticker import MaxNLocator, PercentFormatter

from metrics.history.gate import GateRequest, run_gate
from metrics.history.repository import Repository
from metrics.history.results import History, Hotspot, Point
from metrics.history.walking import HistoryRequest
from runner.reports import history_table
from runner.reports.blocks import Grid, Words, linked
from runner.reports.html.drawing import BLUE, GREY, RED, Mark, canvas, name_rows
from runner.reports.html.page import Chart, Listing, Page, Section, text
from runner.reports.measure_table import language_table
from runner.reports.terminal import SOUND, figure, new_table, plain
from workspaces import WorkspaceError

_MOST_MARKS, _HOTSPOTS, _BYTES = 150, 10, 12_000
_NAME_LENGTH = 25
_CURVES = {"sound_share": ("Sound share", ".1%"), "eroded_mass": ("Eroded mass", ",.0f")}


def history_page(history: History, request: HistoryRequest) -> Page:
    line, marked = _marked(history)
    first, last = history.first, history.last
    ends = text(history_table.ends_table(first, last)) if first and last else []
    spots = [_hotspots(history.hotspots[:_HOTSPOTS])] if history.hotspots else []
    legend = f"Each mark leads to its commit. A cross on the axis has no figure. {SOUND}"
    charts = [_curve(name, line, marked, history.costliest) for name in _CURVES]
    return Page(
        subject=f"{len(history.commits)} commits of {history.repository}/{history.folder}".rstrip(
            "/"
        ),
        answer=history_table.answer(history),
        details=history_table.details(history),
        labels=history.warnings,
        tiles=list(_tiles(last)) if last else [],
        sections=[
            Section("Over time", [charts, Words(legend, "dim"), *ends]),
            Section("Where", [spots] if spots else []),
            Section(
                "In detail",
                text(*history_table.sections(history, None), *language_table(history.languages)),
            ),
        ],
        evidence=[
            *(_commit(history, request, point) for point in marked),
            *_functions(history, request),
        ],
    )


def _marked(history: History) -> tuple[list[Point], list[Point]]:
    """The commits that make the curve, and those few that get a mark and evidence."""
    line = [point for point in history.commits if point.on_main_line or history.sample]
    sampled = [*line[:: math.ceil(len(line) / _MOST_MARKS)], line[-1], *history.costliest]
    return line, sorted({point.sha: point for point in sampled}.values(), key=lambda p: p.date)


def _tiles(last: Point) -> Iterator[tuple[str, str]]:
    for meaning, (name, form) in history_table.ENDS.items():
        yield figure(getattr(last, name), form), meaning


def _when(point: Point) -> float:
    return float(date2num(datetime.fromisoformat(point.date)))


def _curve(
    name: str, line: Sequence[Point], marked: Sequence[Point], costliest: Sequence[Point]
) -> Chart:
    title, form = _CURVES[name]
    table = new_table(["commit", "date"], [title.lower()])
    marks: dict[str, list[Mark]] = {"plain": [], "costly": [], "unknown": []}
    for point in marked:
        value = getattr(point, name)
        says = f"{point.date[:10]}: {figure(value, form)}. {point.subject[:80]}"
        kind = "unknown" if value is None else "costly" if point in costliest else "plain"
        marks[kind].append(Mark(_when(point), value or 0, says, f"commit-{point.sha}"))
        table.add_row(
            linked(point.sha[:8], f"commit-{point.sha}"), point.date[:10], figure(value, form)
        )
    with canvas(title, 230, {"bottom": 56}) as drawing:
        axes, ordered = drawing.axes, sorted(line, key=lambda point: point.date)
        values = [math.nan if (value := getattr(each, name)) is None else value for each in ordered]
        axes.step(list(map(_when, ordered)), values, where="post", color=BLUE, linewidth=1.2)
        drawing.marks(marks["plain"], color=BLUE, s=7, linewidths=0)
        drawing.marks(marks["costly"], color=RED, marker="v", s=30, label="costliest commits")
        on_the_axis = axes.get_xaxis_transform()
        drawing.marks(
            marks["unknown"], color=GREY, marker="X", transform=on_the_axis, label="no figure"
        )
        axes.xaxis.set_major_locator(dates := AutoDateLocator(minticks=2, maxticks=6))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(dates))
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if name == "sound_share":
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="y")
        drawing.legend()
    return Chart.of(title, drawing.svg, table)


def _hotspots(spots: Sequence[Hotspot]) -> Chart:
    title, table = (
        "Hotspots: eroded functions that keep changing",
        new_table(["function"], ["weight"]),
    )
    with canvas(title, 19 * len(spots) + 50, {"left": 150, "right": 18, "bottom": 42}) as drawing:
        axes = drawing.axes
        bars = axes.barh(range(len(spots)), [spot.weight for spot in spots], color=RED, height=0.65)
        for number, (bar, spot) in enumerate(zip(bars, spots, strict=True)):
            place = f"{spot.path}:{spot.line}: {spot.function}"
            bar.set_url(drawing.url(f"hotspot-{number}", place))
            table.add_row(linked(place, f"hotspot-{number}"), f"{spot.weight:,.0f}")
        name_rows(axes, list(map(_short_name, spots)), _NAME_LENGTH)
        axes.xaxis.set_major_locator(MaxNLocator(4))
        axes.set_xlabel("mass \N{MULTIPLICATION SIGN} commits")
    return Chart.of(title, drawing.svg, table)


def _short_name(spot: Hotspot) -> str:
    function = spot.function.rpartition(".")[2]
    with_file = f"{PurePosixPath(spot.path).stem}.{function}"
    return with_file if len(with_file) <= _NAME_LENGTH else function


def _commit(history: History, request: HistoryRequest, point: Point) -> Section:
    table = new_table([""], ["after it", "added"])
    for meaning, (name, form) in history_table.ENDS.items():
        added = getattr(point, f"{name}_added", None)
        table.add_row(
            meaning, figure(getattr(point, name), form), "" if added is None else f"{added:+,.0f}"
        )
    about = plain(f"{point.sha}, {point.date[:10]}, by {point.author}", "dim")
    parts: list[Words | Grid | Listing] = [*text(about, plain(point.reason or "", "yellow"), table)]
    if point in history.costliest:
        parts.append(
            Listing.cut("Functions that got worse", _worse(request, point), _BYTES, is_open=True)
        )
    return Section(point.subject or point.sha[:8], parts, f"commit-{point.sha}")


def _worse(request: HistoryRequest, point: Point) -> str:
    shared = {name: getattr(request, name) for name in ("folder", "exclude", "cache", "jobs")}
    gate = run_gate(
        GateRequest(request.repository, point.compared_with or "", {}, point.sha, **shared)
    )
    return "\n".join(
        f"{each.path}:{each.line}: {each.function}: {each.reason}" for each in gate.functions
    )


def _functions(history: History, request: HistoryRequest) -> Iterator[Section]:
    repository = Repository.open(request.repository, request.folder)
    for number, spot in enumerate(history.hotspots[:_HOTSPOTS]):
        facts = f"{spot.path}:{spot.line}. Complexity {spot.complexity} over {spot.sloc} lines."
        parts: list[Words | Listing] = [Words(f"{facts} {spot.commits} commits changed it.")]
        with suppress(WorkspaceError):
            name = f"{history.commits[-1].sha}:{repository.folder}{spot.path}"
            lines = repository.read("cat-file", "blob", name).splitlines()[
                spot.line - 1 : spot.last_line
            ]
            code = b"\n".join(lines).decode(errors="replace")
            parts.append(Listing.cut("Its code", code, _BYTES, is_open=True))
        yield Section(spot.function, parts, f"hotspot-{number}")
