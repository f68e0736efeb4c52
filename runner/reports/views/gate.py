"""A gate's verdict, what fails it, and the functions that got worse."""

from collections.abc import Iterator
from dataclasses import asdict

from metrics.gate.results import STAGED, Check, Gate, Violation
from metrics.wording import counted
from runner.reports.document import Block, Document, Header, Section, Table, Text, warnings
from runner.reports.figures import figure
from runner.reports.view import Annotation, Annotations, Level, View, listed
from runner.reports.views.unread import other_languages_note, unparsed_note

_RULES = {
    "over-threshold": "A function's complexity crosses the threshold.",
    "more-complex": "A function above the threshold gets clearly more complex.",
    "new-clone": "A large block repeats other code.",
    "erosion": "A function above complexity 10 grows, and a figure is past its limit.",
    "verbosity": "A function gets more verbose, and a figure is past its limit.",
    "figure": "A figure of the whole codebase is past its limit.",
    "not-measured": "Some of the change could not be measured.",
}
_MOST_FUNCTIONS = 30


def gate_view(gate: Gate) -> View:
    return View(
        lambda: asdict(gate),
        {name: listed(name) for name in ("checks", "functions", "violations")},
        lambda: _document(gate),
        annotations=lambda: _annotations(gate),
    )


def _answer(gate: Gate) -> str:
    subject = "What is staged" if gate.head == STAGED else "The branch"
    is_own = gate.settings or any(check.limit is not None for check in gate.checks)
    limits = "your limits" if is_own else "the default limits"
    if gate.verdict == "not_measured":
        return f"{subject} was not measured: {gate.reason}."
    if gate.base == gate.head:
        return "There is no change to check."
    return f"{subject} is {'within' if gate.verdict == 'passed' else 'past'} {limits}."


def _warnings(gate: Gate) -> Iterator[str]:
    if gate.reason and gate.verdict == "failed":
        yield f"Not all was measured: {gate.reason}."
    yield from other_languages_note(gate.other_languages, "new line")
    yield from unparsed_note(gate.unparsed)
    yield from (f"{path} was source, and no longer counts as such." for path in gate.set_aside)
    yield from gate.warnings


def _document(gate: Gate) -> Document:
    has_limits = any(check.limit is not None for check in gate.checks)
    figures = [_figures(gate), *_worsened(gate)] if has_limits else []
    settings = f", with the settings in its {gate.settings}" if gate.settings else ""
    compared = f"{counted(len(gate.changed), 'source file')} changed since {gate.base_name}"
    return Document(
        [*_violations(gate), *figures, *warnings(_warnings(gate))],
        Header("", _answer(gate), [f"{compared}{settings}."]),
    )


def _violations(gate: Gate) -> Iterator[Block]:
    failing = [each for each in gate.violations if not each.waiver]
    waived = [each for each in gate.violations if each.waiver]
    for title, own in (("Past the limits", failing), ("Waived", waived)):
        lines = [f"{gate.folder}{each.path}:{each.line}: {_said(each)}" for each in own]
        yield Section(title, list(_shortened(lines)))
    if failing:
        file = gate.settings or "longwatch.toml"
        remedy = (
            "Split such a function, or share the repeated code. To keep it, first add a waiver "
            f"with your reason to {file} in {gate.base_name}."
        )
        yield Section("", [Text(remedy, "muted")])


def _said(violation: Violation) -> str:
    return violation.reason + (f" Waived: {violation.waiver}" if violation.waiver else "")


def _figures(gate: Gate) -> Table:
    table = Table.of([""], [f"base {gate.base[:8]}", f"head {gate.head[:8]}", "limit", ""])
    for check in gate.checks:
        verdict = "" if check.verdict == "no_limit" else check.verdict.replace("_", " ")
        table.add_row(*_cells(check), verdict)
    return table


def _cells(check: Check) -> tuple[str, ...]:
    form = ",.0f" if check.figure == "eroded_mass" else ".4f"
    values = figure(check.base, form), figure(check.head, form), figure(check.limit, "g")
    return check.figure.replace("_", " "), *values


def _worsened(gate: Gate) -> Iterator[Block]:
    lines = [
        f"{gate.folder}{each.path}:{each.line}: {each.function}: {each.reason}"
        for each in gate.functions
    ]
    if lines:
        yield Section("Functions that got worse", list(_shortened(lines)))
    elif any(check.verdict == "failed" for check in gate.checks):
        yield Text("No function got worse. A share also moves when sound code is removed.")


def _shortened(lines: list[str]) -> Iterator[Text]:
    yield from map(Text, lines[:_MOST_FUNCTIONS])
    if more := lines[_MOST_FUNCTIONS:]:
        yield Text(f"And {len(more)} more, which --format json lists.", "muted")


def _annotations(gate: Gate) -> Annotations:
    level: Level = "note" if gate.verdict == "passed" else "error"
    notes: list[tuple[Level, str]] = [(level, _answer(gate))]
    notes += [("warning", text) for text in _warnings(gate)]
    places = [*_violated_places(gate), *_figure_places(gate)]
    return Annotations(_RULES, places, notes, is_complete=gate.reason is None)


def _violated_places(gate: Gate) -> Iterator[Annotation]:
    for each in gate.violations:
        place = gate.folder + each.path, each.line, each.last_line
        level: Level = "note" if each.waiver else "error"
        yield Annotation(each.rule, level, _said(each), *place, each.function, each.waiver)


def _figure_places(gate: Gate) -> Iterator[Annotation]:
    """What is said of the whole change. A host shows nothing that has no file, so it gets one."""
    anywhere = gate.folder + next(iter(gate.changed), "."), 1, 1
    if gate.reason:
        yield Annotation("not-measured", "warning", f"Not measured: {gate.reason}.", *anywhere, "")
    failed = [_cells(check) for check in gate.checks if check.verdict == "failed"]
    for name, was, now, limit in failed:
        said = f"The {name} goes from {was} to {now}, and may change by {limit}."
        yield Annotation("figure", "error", said, *anywhere, name)
    for each in gate.functions if failed else ():
        place = gate.folder + each.path, each.line, each.line
        said = f"{each.function}: {each.reason}"
        yield Annotation(each.kind, "warning", said, *place, each.function)
