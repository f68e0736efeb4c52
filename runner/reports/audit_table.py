"""An audit's report for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from runner.reports.audit_model import AuditedDefect, AuditReport, GuardRow, SinceBaseline
from runner.reports.terminal import UNKNOWN, diff_lines, figure, new_table, plain
from sabotage.audit.discovery import Discovery

_MARKS = {"caught": ("X", "green"), "missed": (".", "dim"), "not_measured": ("?", "yellow")}
_LEGEND = (
    "Columns are the guards below. X: caught. .: missed. ?: did not run. "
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
    yield plain(f"Audit of {report.repository} at {report.commit[:12]}. {report.environment}.")
    yield from ("", *_matrix(report), "", *_guards(report.guards))
    for defect in report.defects:
        if defect.verdict == "missed" or (evidence and defect.patch):
            yield from _detail(defect, evidence)
    yield ""
    for defect in report.defects:
        if not defect.patch:
            yield plain(
                f"{defect.id}: {defect.verdict.replace('_', ' ')}: {defect.reason}", "yellow"
            )
    yield from _since(report.baseline) if report.baseline else ()
    yield plain(_summary(report), "bold")
    yield from (plain(f"Warning: {warning}", "yellow") for warning in report.warnings)


def _matrix(report: AuditReport) -> Iterator[RenderableType]:
    numbers = [str(number) for number in range(1, len(report.guards) + 1)]
    table = new_table(left=("defect", "severity", "in", "first stage"), right=numbers)
    for defect in report.defects:
        if defect.patch:
            is_missed = defect.verdict == "missed"
            table.add_row(
                defect.id,
                defect.severity,
                "own" if defect.site == "own_code" else "added",
                plain("MISSED", "red") if is_missed else defect.first_stage or UNKNOWN,
                *(plain(*_MARKS[cell.outcome]) for cell in defect.guards.values()),
            )
    yield from (table, plain(_LEGEND, "dim"))


def _guards(guards: Sequence[GuardRow]) -> Iterator[RenderableType]:
    table = new_table(left=("#", "guard", "stage"), right=("caught", "alone", "alarms", "seconds"))
    for number, guard in enumerate(guards, 1):
        counts = [
            None if each is None else len(each) for each in (guard.catches, guard.unique_catches)
        ]
        table.add_row(
            str(number),
            plain(guard.name),
            guard.stage,
            *(figure(count, "d") for count in counts),
            UNKNOWN if guard.reason else f"{guard.false_alarms}/{guard.harmless_changes}",
            figure(guard.seconds, ".1f"),
        )
    yield from (table, plain(_GUARD_LEGEND, "dim"))
    for guard in guards:
        if guard.reason:
            yield plain(f"{guard.name} was not measured: {guard.reason}", "yellow")
            yield from _output(guard.output, lines=3)


def _detail(defect: AuditedDefect, evidence: bool) -> Iterator[RenderableType]:
    yield from ("", plain(f"{defect.id} ({defect.severity}): {defect.verdict}", "bold"))
    if defect.verdict == "missed":
        yield plain(f"What would stop it: {defect.advice}")
    if defect.reason:
        yield plain(f"Note: {defect.reason}.", "yellow")
    yield plain(f"Proof: {defect.after.output if defect.after else ''}")
    yield from diff_lines(defect.patch or "", most=None if evidence else 24)
    for name, cell in defect.guards.items() if evidence else ():
        if cell.output:
            yield plain(f"{name}: {cell.reason or cell.outcome}")
            yield from _output(cell.output, lines=8)


def _output(text: str | None, lines: int) -> Iterator[RenderableType]:
    last = [line for line in (text or "").splitlines() if line.strip()][-lines:]
    return (plain(f"  | {line.expandtabs(4)[:200]}", "dim") for line in last)


def _since(baseline: SinceBaseline) -> Iterator[RenderableType]:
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
