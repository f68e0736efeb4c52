"""An audit's report for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from string import ascii_letters

from rich.console import RenderableType

from runner.reports.audit_model import AuditedDefect, AuditReport, GuardRow, SinceBaseline
from runner.reports.terminal import UNKNOWN, diff_lines, figure, new_table, plain
from sabotage.audit.discovery import Discovery

_MARKS = {"caught": ("X", "green"), "missed": (".", "dim"), "not_measured": ("?", "yellow")}
_LEGEND = (
    "Letters are the guards below. X: caught. .: missed. ?: did not run. "
    "in: the project's own code, or a file that the audit added."
)
_GUARD_LEGEND = "alone: caught by no other guard. alarms: harmless changes that it refused."


def discovery_list(found: Discovery) -> Iterator[RenderableType]:
    yield plain(f"Guards found: {len(found.guards)}.", "bold")
    for guard in found.guards:
        yield plain(f"  {guard.stage}, {guard.name}: {'; '.join(guard.run.splitlines())}")
    if found.left_out:
        yield plain("Left out:", "bold")
        yield from (plain(f"  {line}") for line in found.left_out)


def audit_table(report: AuditReport, *, evidence: bool = False) -> Iterator[RenderableType]:
    """The details come first, so that the matrix and the score stay on the screen."""
    yield plain(f"Audit of {report.repository} at {report.commit[:12]}. {report.environment}.")
    for defect in report.defects:
        if defect.verdict == "missed" or (evidence and defect.patch):
            yield from _detail(defect, evidence)
    if measured := [guard for guard in report.guards if guard.status == "measured"]:
        yield from ("", *_matrix(report.defects, measured), "", *guards_table(measured))
    yield from ("", *gaps(report), *since(report.baseline))
    yield plain(_summary(report), "bold")
    yield from (plain(f"Warning: {warning}", "yellow") for warning in report.warnings)


def _matrix(
    defects: Sequence[AuditedDefect], guards: Sequence[GuardRow]
) -> Iterator[RenderableType]:
    """One character a guard, so that dozens fit."""
    table = new_table(left=("defect", "severity", "in", "first stage", " ".join(_letters(guards))))
    for column in table.columns[:-1]:
        column.no_wrap = True
    for defect in defects:
        if defect.patch:
            marks = (plain(*_MARKS[defect.guards[guard.name].outcome]) for guard in guards)
            is_missed = defect.verdict == "missed"
            table.add_row(
                defect.id,
                defect.severity,
                "own" if defect.site == "own_code" else "added",
                plain("MISSED", "red") if is_missed else defect.first_stage or UNKNOWN,
                plain(" ").join(marks),
            )
    yield from (table, plain(_LEGEND, "dim"))


def _letters(guards: Sequence[GuardRow]) -> list[str]:
    return list(islice(cycle(ascii_letters), len(guards)))


def guards_table(guards: Sequence[GuardRow]) -> Iterator[RenderableType]:
    table = new_table(left=("", "guard", "stage"), right=("caught", "alone", "alarms", "seconds"))
    for letter, guard in zip(_letters(guards), guards, strict=True):
        table.add_row(
            letter,
            plain(guard.name),
            guard.stage,
            *(str(len(each or ())) for each in (guard.catches, guard.unique_catches)),
            f"{guard.false_alarms}/{guard.harmless_changes}",
            figure(guard.seconds, ".1f"),
        )
    yield from (table, plain(_GUARD_LEGEND, "dim"))


def gaps(report: AuditReport) -> Iterator[RenderableType]:
    yield from _unmeasured(report.guards)
    yield from _unplanted(report.defects)


def _unplanted(defects: Sequence[AuditedDefect]) -> Iterator[RenderableType]:
    for defect in defects:
        if not defect.patch:
            verdict = defect.verdict.replace("_", " ")
            yield plain(f"{defect.id}: {verdict}: {defect.reason}", "yellow")


def _unmeasured(guards: Sequence[GuardRow]) -> Iterator[RenderableType]:
    """Each reason once, with what the first such guard printed."""
    for reason in dict.fromkeys(guard.reason for guard in guards if guard.reason):
        alike = [guard for guard in guards if guard.reason == reason]
        yield plain(
            f"Not measured: {', '.join(guard.name for guard in alike)}: {reason}.", "yellow"
        )
        yield from _output(alike[0].output, lines=3)


def _detail(defect: AuditedDefect, evidence: bool) -> Iterator[RenderableType]:
    yield from ("", plain(f"{defect.id} ({defect.severity}): {defect.verdict}", "bold"))
    if defect.verdict == "missed":
        yield plain(f"What would stop it: {defect.advice}")
    if defect.reason:
        yield plain(f"Note: {defect.reason}.", "yellow")
    yield plain(f"Proof: {defect.after.output if defect.after else ''}")
    yield from diff_lines(defect.patch or "", most=None if evidence else 30)
    for name, cell in defect.guards.items() if evidence else ():
        if cell.output:
            yield plain(f"{name}: {cell.reason or cell.outcome}")
            yield from _output(cell.output, lines=8)


def _output(text: str | None, lines: int) -> Iterator[RenderableType]:
    last = [line for line in (text or "").splitlines() if line.strip()][-lines:]
    return (plain(f"  | {line.expandtabs(4)[:200]}", "dim") for line in last)


def since(baseline: SinceBaseline | None) -> Iterator[RenderableType]:
    if baseline is None:
        return
    then, now = (figure(score, ".1f") for score in (baseline.score_then, baseline.score_now))
    yield plain(
        f"Since {baseline.commit[:12]}, on the {baseline.shared} defects that both audits judged: "
        f"from {then} to {now}."
    )
    for change in baseline.changes:
        was, is_now = (
            f"caught at {stage}" if stage else "missed"
            for stage in (change.was_stage, change.now_stage)
        )
        moved = "" if change.same_plant else " (planted differently)"
        yield plain(f"  {change.id}: was {was}, is {is_now}{moved}")


def _summary(report: AuditReport) -> str:
    counts = Counter(defect.verdict.replace("_", " ") for defect in report.defects)
    listed = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    if report.score is None:
        return f"No score, since no guard ran on a proven defect. Defects: {listed}."
    early = figure(report.score_before_publish, ".1f")
    return f"Score: {report.score:.1f} of 100. Before publishing: {early}. Defects: {listed}."
