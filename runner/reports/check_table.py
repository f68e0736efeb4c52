"""A check of trajectories, for the terminal."""

import os
from collections.abc import Iterator
from functools import partial

from rich.console import RenderableType

from runner.checks.results import Audited, CheckReport, Fault, Mutants, Step
from runner.reports.terminal import UNKNOWN, diff_lines, heading, new_table, percent, plain
from runner.reports.view import Json, View

_COLUMNS = ("#", "reference passes", "new tests that bite", "null passes", "spam passes", "noise")
_SHOWN_TESTS = 5


def check_view(report: CheckReport) -> View:
    return View(
        lambda: report.model_dump(mode="json"),
        {name: partial(_rows, name) for name in ("checkpoints", "faults")},
        lambda: _text(report),
    )


def _rows(name: str, data: Json) -> list[Json]:
    audited = data["trajectories"]
    return [{"trajectory": each["trajectory"], **step} for each in audited for step in each[name]]


def _text(report: CheckReport) -> Iterator[RenderableType]:
    for audited in report.trajectories:
        yield from _trajectory(audited)
    faults = sum(len(each.faults) for each in report.trajectories)
    gap = "" if report.complete else " Some checks could not be made."
    yield from (
        "",
        plain(f"Faults: {faults}.{gap}" if faults or gap else "No fault found.", "bold"),
    )


def _trajectory(audited: Audited) -> Iterator[RenderableType]:
    yield from heading(audited.trajectory)
    if audited.checkpoints:
        table = new_table(right=_COLUMNS)
        for step in audited.checkpoints:
            table.add_row(*_cells(step))
        yield table
    if audited.needle_tests is not None:
        yield plain(f"A reference for another seed fails {audited.needle_tests} tests.")
    if audited.defects_proven is not None:
        yield plain(f"Defects that prove on the reference: {audited.defects_proven}.")
    if audited.mutants:
        yield from _mutants(audited.mutants)
    for fault in audited.faults:
        yield from _fault(fault)
    yield from (plain(f"Not measured: {reason}", "yellow") for reason in audited.not_measured)


def _cells(step: Step) -> list[str]:
    shares = (step.reference_passes, step.tests), (step.previous_fails, step.own_tests)
    baselines = step.null_passes, step.spam_passes
    return [
        str(step.checkpoint),
        *(UNKNOWN if part is None else f"{part}/{whole}" for part, whole in shares),
        *(UNKNOWN if tests is None else str(len(tests)) for tests in baselines),
        percent(step.noise_floor),
    ]


def _mutants(mutants: Mutants) -> Iterator[RenderableType]:
    yield plain(
        f"The tests stop {mutants.stopped} of {mutants.tried} mutants, drawn from "
        f"{mutants.possible}: {mutants.share:.0%} (95%: {mutants.low:.0%} to {mutants.high:.0%})."
    )
    for each in mutants.survivors:
        yield plain(f"Survived: {each.path}:{each.line}: {each.operator}")
        yield from diff_lines("\n".join(each.diff.split("\n")[:6]))


def _fault(fault: Fault) -> Iterator[RenderableType]:
    file = min(fault.file, os.path.relpath(fault.file), key=len)
    place = f"{file}:{fault.line}" if fault.line else file
    when = f"at checkpoint {fault.checkpoint}, " if fault.checkpoint and not fault.line else ""
    yield from ("", plain(f"{place}: {when}{fault.problem}", "red"))
    yield from (plain(f"  {test}", "dim") for test in fault.tests[:_SHOWN_TESTS])
    if more := fault.tests[_SHOWN_TESTS:]:
        yield plain(f"  and {len(more)} more, which --format json lists", "dim")
    yield plain(f"  {fault.mend}")
