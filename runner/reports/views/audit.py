"""An audit's report: what each guard caught, and what slipped past them all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from string import ascii_letters

from runner.reports.document import (
    Block,
    Bullets,
    Code,
    Column,
    Document,
    Section,
    Table,
    Text,
    diff,
    warnings,
)
from runner.reports.figures import UNKNOWN, figure
from runner.scoring.audit_results import (
    AuditedDefect,
    AuditReport,
    GuardRow,
    SinceBaseline,
    VerdictChange,
)

_MARKS = {
    "caught": Text("X", "good"),
    "missed": Text("-", "muted"),
    "not_measured": Text("?", "warning"),
}
_LEGEND = (
    "Each letter is one of the guards below. X means that it caught the defect, - that it missed "
    "it, and ? that it did not run. The defect is in the project's own code, or in a file that the "
    "audit added."
)
_GUARD_LEGEND = (
    "A guard catches a defect alone if no other guard catches it. Its alarms are the harmless "
    "changes that it refused."
)


def audit_document(report: AuditReport, *, evidence: bool = False) -> Document:
    """An audit's short report.

    The details come first, so that the matrix and the score stay on the screen.
    """
    title = f"Audit of {report.repository} at {report.commit[:12]}. {report.environment}."
    shown = (d for d in report.defects if d.verdict == "missed" or (evidence and d.patch))
    blocks: list[Block] = [Text(title), *(Section("", list(_detail(d, evidence))) for d in shown)]
    if measured := [guard for guard in report.guards if guard.status == "measured"]:
        blocks += [_matrix(report.defects, measured), Text(_LEGEND, "muted")]
        blocks += guards_table(measured)
    closing = [*gaps(report), *since(report.baseline), Text(_summary(report), "strong")]
    return Document([*blocks, Section("", closing), *warnings(report.warnings)])


def _matrix(defects: Sequence[AuditedDefect], guards: Sequence[GuardRow]) -> Table:
    """The defects by guard, with one character for each guard, so that dozens fit."""
    short = [Column(title, wraps=False) for title in ("defect", "severity", "in", "first stage")]
    table = Table([*short, Column(" ".join(_letters(guards)))])
    for defect in defects:
        if defect.patch:
            table.add_row(
                defect.id,
                defect.severity,
                "own" if defect.site == "own_code" else "added",
                Text("MISSED", "bad")
                if defect.verdict == "missed"
                else defect.first_stage or UNKNOWN,
                [_MARKS[defect.guards[guard.name].outcome] for guard in guards],
            )
    return table


def _letters(guards: Sequence[GuardRow]) -> list[str]:
    return list(islice(cycle(ascii_letters), len(guards)))


def guards_table(guards: Sequence[GuardRow]) -> Iterator[Block]:
    table = Table.of(left=("", "guard", "stage"), right=("caught", "alone", "alarms", "seconds"))
    for letter, guard in zip(_letters(guards), guards, strict=True):
        table.add_row(
            letter,
            guard.name,
            guard.stage,
            *(str(len(each or ())) for each in (guard.catches, guard.unique_catches)),
            f"{guard.false_alarms}/{guard.harmless_changes}",
            figure(guard.seconds, ".1f"),
        )
    yield from (table, Text(_GUARD_LEGEND, "muted"))


def gaps(report: AuditReport) -> Iterator[Block]:
    yield from _unmeasured(report.guards)
    yield from _unplanted(report.defects)


def _unplanted(defects: Sequence[AuditedDefect]) -> Iterator[Block]:
    for defect in defects:
        if not defect.patch:
            verdict = defect.verdict.replace("_", " ")
            yield Text(f"{defect.id}: {verdict}: {defect.reason}", "warning")


def _unmeasured(guards: Sequence[GuardRow]) -> Iterator[Block]:
    """Each reason once, with what the first such guard printed."""
    for reason in dict.fromkeys(guard.reason for guard in guards if guard.reason):
        alike = [guard for guard in guards if guard.reason == reason]
        yield Text(
            f"Not measured: {', '.join(guard.name for guard in alike)}: {reason}.", "warning"
        )
        yield from _output(alike[0].output, lines=3)


def _detail(defect: AuditedDefect, evidence: bool) -> Iterator[Block]:
    yield Text(f"{defect.id} ({defect.severity}): {defect.verdict}", "strong")
    if defect.verdict == "missed":
        yield Text(f"What would stop it: {defect.advice}")
    if defect.reason:
        yield Text(f"Note: {defect.reason}.", "warning")
    yield Text(f"Proof: {defect.after.output if defect.after else ''}")
    yield diff(defect.patch or "", most=None if evidence else 30)
    for name, cell in defect.guards.items() if evidence else ():
        if cell.output:
            yield Text(f"{name}: {cell.reason or cell.outcome}")
            yield from _output(cell.output, lines=8)


def _output(text: str | None, lines: int) -> Iterator[Block]:
    last = [line for line in (text or "").splitlines() if line.strip()][-lines:]
    if last:
        yield Code([Text(f"| {line.expandtabs(4)[:200]}", "muted") for line in last])


def since(baseline: SinceBaseline | None) -> Iterator[Block]:
    if baseline is None:
        return
    then, now = (figure(score, ".1f") for score in (baseline.score_then, baseline.score_now))
    yield Text(
        f"Since {baseline.commit[:12]}, on the {baseline.shared} defects that both audits judged: "
        f"from {then} to {now}."
    )
    yield Bullets(list(map(_change, baseline.changes)))


def _change(change: VerdictChange) -> str:
    stages = (change.was_stage, change.now_stage)
    was, now = (f"caught at {stage}" if stage else "missed" for stage in stages)
    return (
        f"{change.id}: was {was}, is {now}{'' if change.same_plant else ' (planted differently)'}"
    )


def _summary(report: AuditReport) -> str:
    counts = Counter(defect.verdict.replace("_", " ") for defect in report.defects)
    listed = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    if report.score is None:
        return f"No score, since no guard ran on a proven defect. Defects: {listed}."
    early = figure(report.score_before_publish, ".1f")
    return f"Score: {report.score:.1f} of 100. Before publishing: {early}. Defects: {listed}."
