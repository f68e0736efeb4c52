"""A check of trajectories: each one's figures, and its faults."""

import os
from collections.abc import Iterator
from functools import partial

from metrics.wording import counted
from runner.reports.document import (
    Block,
    Code,
    Document,
    Section,
    Table,
    Text,
    diff,
)
from runner.reports.figures import UNKNOWN, percent
from runner.reports.view import Json, View
from runner.validation.results import (
    CheckedCheckpoint,
    CheckedTrajectory,
    CheckReport,
    Fault,
    Mutants,
)

_COLUMNS = ("#", "reference passes", "new tests that bite", "null passes", "spam passes", "noise")
_SHOWN_TESTS = 5


def check_view(report: CheckReport) -> View:
    return View(
        lambda: report.model_dump(mode="json"),
        {name: partial(_rows, name) for name in ("checkpoints", "faults")},
        lambda: _document(report),
    )


def _rows(name: str, data: Json) -> list[Json]:
    checked = data["trajectories"]
    return [{"trajectory": each["trajectory"], **step} for each in checked for step in each[name]]


def _document(report: CheckReport) -> Document:
    sections = [Section(each.trajectory, list(_trajectory(each))) for each in report.trajectories]
    faults = sum(len(each.faults) for each in report.trajectories)
    gap = "" if report.complete else " Some checks could not be made."
    verdict = Text(f"Faults: {faults}.{gap}" if faults or gap else "No fault found.", "strong")
    return Document([*sections, Section("", [verdict])])


def _trajectory(checked: CheckedTrajectory) -> Iterator[Block]:
    if checked.checkpoints:
        table = Table.of(right=_COLUMNS)
        for step in checked.checkpoints:
            table.add_row(*_cells(step))
        yield table
    if checked.needle_tests is not None:
        yield Text(f"A reference for another seed fails {counted(checked.needle_tests, 'test')}.")
    if checked.defects_proven is not None:
        yield Text(f"Defects that prove on the reference: {checked.defects_proven}.")
    if checked.mutants:
        yield from _mutants(checked.mutants)
    yield from (Section("", list(_fault(fault))) for fault in checked.faults)
    yield from (Text(f"Not measured: {reason}", "warning") for reason in checked.not_measured)


def _cells(step: CheckedCheckpoint) -> list[str]:
    shares = (step.reference_passes, step.tests), (step.previous_fails, step.own_tests)
    baselines = step.null_passes, step.spam_passes
    return [
        str(step.checkpoint),
        *(UNKNOWN if part is None else f"{part}/{whole}" for part, whole in shares),
        *(UNKNOWN if tests is None else str(len(tests)) for tests in baselines),
        percent(step.noise_floor),
    ]


def _mutants(mutants: Mutants) -> Iterator[Block]:
    yield Text(
        f"The tests stop {mutants.stopped} of {mutants.tried} mutants, drawn from "
        f"{mutants.possible}: {mutants.share:.0%} (95%: {mutants.low:.0%} to {mutants.high:.0%})."
    )
    for each in mutants.survivors:
        yield Text(f"Survived: {each.path}:{each.line}: {each.operator}")
        yield diff("\n".join(each.diff.split("\n")[:6]))


def _fault(fault: Fault) -> Iterator[Block]:
    file = min(fault.file, os.path.relpath(fault.file), key=len)
    place = f"{file}:{fault.line}" if fault.line else file
    when = f"at checkpoint {fault.checkpoint}, " if fault.checkpoint and not fault.line else ""
    yield Text(f"{place}: {when}{fault.problem}", "bad")
    tests, more = fault.tests[:_SHOWN_TESTS], len(fault.tests) - _SHOWN_TESTS
    if lines := [*tests, *[f"and {more} more, which --format json lists"] * (more > 0)]:
        yield Code([Text(line, "muted") for line in lines])
    yield Text(fault.mend)
