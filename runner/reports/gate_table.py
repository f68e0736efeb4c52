"""A gate's verdict for the terminal."""

from collections.abc import Iterator
from dataclasses import asdict

from rich.console import RenderableType

from metrics.history.gate import Gate
from runner.reports.terminal import figure, heading, new_table, plain
from runner.reports.view import View, listed

_ANSWERS = {
    "passed": "The branch is within your limits.",
    "failed": "The branch is past your limits.",
    "not_measured": "The branch was not measured",
}
_MOST_FUNCTIONS = 30


def gate_view(gate: Gate) -> View:
    return View(
        lambda: asdict(gate),
        {name: listed(name) for name in ("checks", "functions")},
        lambda: _text(gate),
    )


def _text(gate: Gate) -> Iterator[RenderableType]:
    yield plain(_ANSWERS[gate.verdict] + (f": {gate.reason}." if gate.reason else ""), "bold")
    table = new_table([""], [f"base {gate.base[:8]}", f"head {gate.head[:8]}", "limit", ""])
    for check in gate.checks:
        form = ",.0f" if check.figure == "eroded_mass" else ".4f"
        values = figure(check.base, form), figure(check.head, form), figure(check.limit, "g")
        verdict = "" if check.verdict == "no_limit" else check.verdict.replace("_", " ")
        table.add_row(check.figure.replace("_", " "), *values, verdict)
    yield from ("", table)
    yield from _causes(gate)
    for path in gate.set_aside:
        yield plain(f"Warning: {path} was source, and no longer counts as such.", "yellow")
    yield from (plain(f"Warning: {warning}", "yellow") for warning in gate.warnings)


def _causes(gate: Gate) -> Iterator[RenderableType]:
    if gate.functions:
        yield from heading("Functions that got worse")
    elif gate.verdict == "failed":
        yield plain("No function got worse. A share also moves when sound code is removed.")
    for each in gate.functions[:_MOST_FUNCTIONS]:
        yield plain(f"{each.path}:{each.line}: {each.function}: {each.reason}")
    if more := gate.functions[_MOST_FUNCTIONS:]:
        yield plain(f"And {len(more)} more, which --format json lists.", "dim")
