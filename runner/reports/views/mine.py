"""A folder of mined trajectories: each one's amendments, and what was left out."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from metrics.wording import counted
from runner.mining.results import MinedTrajectory, MineReport
from runner.reports.document import (
    Block,
    Bullets,
    Column,
    Document,
    Section,
    Table,
    Text,
    command,
    warnings,
)
from runner.reports.view import Json, View, listed

_COLUMNS = ("#", "commits", "asked", "lines", "new tests", "others")
_TITLE_LENGTH = 34
_LEGEND = (
    "asked: the commits that the new tests need, which the spec asks for. lines: the source lines "
    "that those change. others: regression tests."
)


def mine_view(report: MineReport, out: Path) -> View:
    return View(
        lambda: report.model_dump(mode="json"),
        {"amendments": _amendments, "left_out": listed("left_out")},
        lambda: _document(report, out),
    )


def _amendments(data: Json) -> Iterator[Json]:
    for trajectory in data["trajectories"]:
        for number, amendment in enumerate(trajectory["amendments"], 1):
            yield {"trajectory": trajectory["name"], "checkpoint": number, **amendment}


def _document(report: MineReport, out: Path) -> Document:
    amendments = [step for each in report.trajectories for step in each.amendments]
    count, new = len(report.trajectories), sum(step.new_tests for step in amendments)
    what = f"{counted(count, 'trajectory')} of {report.repository} in {out}"
    answer = f"{what}, with {counted(len(amendments), 'amendment')} and {counted(new, 'new test')}."
    thin = sum(amendment.thin for amendment in amendments)
    advice = f", and add to what is thin ({thin})" if thin else ""
    ending: list[Block] = [
        Text(answer, "strong"),
        *warnings(report.warnings),
        Text(f"Read the specs, which are the files checkpoint_N.md{advice}. Then run:"),
        command(f"longwatch check {shlex.quote(str(out))}"),
    ]
    sections = [Section(each.name, [_table(each)]) for each in report.trajectories]
    legend = Section("", [Text(_LEGEND, "muted")])
    return Document([*sections, legend, *_left_out(report), Section("", ending)])


def _table(trajectory: MinedTrajectory) -> Table:
    table = Table([*(Column(title, is_right=True, wraps=False) for title in _COLUMNS), Column("")])
    for number, step in enumerate(trajectory.amendments, 1):
        counts = len(step.commits), len(step.needed), step.source_lines
        figures = (number, *counts, step.new_tests, step.regression_tests)
        is_long = len(step.title) > _TITLE_LENGTH
        title = Text(f"{step.title[: _TITLE_LENGTH - 3]}..." if is_long else step.title)
        table.add_row(*map(str, figures), [*[Text("thin:", "warning")] * step.thin, title])
    return table


def _left_out(report: MineReport) -> Iterator[Section]:
    found: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in report.left_out:
        reason = each.reason.partition(" (")[0]
        found["Tests" if each.tests else "Commits", reason].update(each.tests or each.commits)
    if lines := [f"{kind}, {len(items)}: {reason}." for (kind, reason), items in found.items()]:
        yield Section("Left out", [Bullets(lines), Text("--format json lists them.", "muted")])
