"""A gate's verdict, and the functions that got worse."""

from collections.abc import Iterator
from dataclasses import asdict

from metrics.history.gate import Gate
from runner.reports.document import Block, Document, Header, Section, Table, Text, warnings
from runner.reports.figures import figure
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
        lambda: _document(gate),
    )


def _document(gate: Gate) -> Document:
    table = Table.of([""], [f"base {gate.base[:8]}", f"head {gate.head[:8]}", "limit", ""])
    for check in gate.checks:
        form = ",.0f" if check.figure == "eroded_mass" else ".4f"
        values = figure(check.base, form), figure(check.head, form), figure(check.limit, "g")
        verdict = "" if check.verdict == "no_limit" else check.verdict.replace("_", " ")
        table.add_row(check.figure.replace("_", " "), *values, verdict)
    hidden = [f"{path} was source, and no longer counts as such." for path in gate.set_aside]
    answer = _ANSWERS[gate.verdict] + (f": {gate.reason}." if gate.reason else "")
    return Document(
        [table, *_causes(gate), *warnings([*hidden, *gate.warnings])], Header("", answer)
    )


def _causes(gate: Gate) -> Iterator[Block]:
    shown, more = gate.functions[:_MOST_FUNCTIONS], gate.functions[_MOST_FUNCTIONS:]
    lines = [Text(f"{each.path}:{each.line}: {each.function}: {each.reason}") for each in shown]
    if more:
        lines.append(Text(f"And {len(more)} more, which --format json lists.", "muted"))
    if lines:
        yield Section("Functions that got worse", lines)
    elif gate.verdict == "failed":
        yield Text("No function got worse. A share also moves when sound code is removed.")
