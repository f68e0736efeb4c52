"""An audit's report: what each guard caught, and what slipped past them all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from string import ascii_letters

from metrics.stats.estimates import CONFIDENCE
from metrics.wording import by_reason, counted
from runner.reports.document import (
    Block,
    Bullets,
    Code,
    Column,
    Document,
    Header,
    Section,
    Table,
    Text,
    details,
    diff,
)
from runner.reports.figures import UNKNOWN, bounds, figure
from runner.reports.views.caveats import further_warnings, leading_warnings
from runner.scoring.audit_results import (
    AuditedDefect,
    AuditReport,
    GuardRow,
    SinceBaseline,
    VerdictChange,
)

_MARKS = {
    "caught": Text("X", "good"),
    "blocked": Text("b", "good"),
    "missed": Text("-", "muted"),
    "not_measured": Text("?", "warning"),
}
_COLUMNS = 12
_UNCAUGHT = {"missed": Text("MISSED", "bad"), "blocked": Text("blocked")}
_LEGEND = (
    "Each letter is one of the guards below. X means that it caught the defect, - that it missed "
    "it, b that it blocked a harmless change of the same files too, and ? that it did not run. The "
    "defect is in the project's own code, or in a file that the audit added. Where guards "
    "are many, those that missed everything have no column."
)
LEANS_HIGH = "Faults that your tests miss are the hardest to prove, so the score leans high."
_SCORED = {"own_code": " in your own code", "added": " in files that the audit added", "all": ""}
_GUARD_LEGEND = (
    "A guard catches a defect alone if no other guard catches it. Its alarms are the harmless "
    "changes that it refused."
)


def audit_header(report: AuditReport) -> Header:
    return Header(
        subject=f"Audit of {report.repository} at {report.commit[:12]}",
        answer=_answer(report),
        certainty=_certainty(report),
        warnings=leading_warnings(report.warnings),
    )


def _answer(report: AuditReport) -> str:
    missed = [defect for defect in report.defects if defect.verdict == "missed"]
    judged = sum(defect.verdict in ("caught", "missed") for defect in report.defects)
    if not judged:
        return "No guard ran on a proven defect, so nothing is known."
    if not missed:
        return f"Your checks stopped {judged} of {counted(judged, 'planted defect')}."
    grave = sum(defect.severity in ("critical", "high") for defect in missed)
    return (
        f"{len(missed)} of {counted(judged, 'planted defect')} would slip past your checks. "
        f"The severity is high or critical for {grave or 'none'} of them."
    )


def _certainty(report: AuditReport) -> str:
    if report.score_interval is None:
        return ""
    span = bounds(*report.score_interval, ".0f")
    return (
        "Each was proven by running it, but they are only a sample: the score is "
        f"{report.score:.1f} of 100, and on others like them is likely to be {span} "
        "(a 95% interval)."
    )


def audit_document(report: AuditReport, *, evidence: bool = False) -> Document:
    """An audit's report as text. It ends with the score, which so stays on the screen."""
    shown = [d for d in report.defects if d.verdict == "missed" or (evidence and d.patch)]
    shown.sort(key=lambda defect: defect.site == "own_code")
    proofs = (Section("", list(_detail(defect, evidence))) for defect in shown)
    blocks: list[Block] = [details(Text(f"{report.environment}."), *proofs)]
    if measured := [guard for guard in report.guards if guard.status == "measured"]:
        blocks += [_matrix(report.defects, measured), Text(_LEGEND, "muted")]
        blocks += guards_table(measured)
    rest = details(*left_out(report), *further_warnings(report.warnings))
    closing = [rest, *gaps(report), *since(report.baseline), *_summary(report)]
    return Document([*blocks, Section("", closing)], audit_header(report))


def _matrix(defects: Sequence[AuditedDefect], guards: Sequence[GuardRow]) -> Table:
    """The defects by guard, with one character for each guard."""
    shown = _columns(defects, guards)
    short = [Column(title, wraps=False) for title in ("defect", "severity", "in", "first stage")]
    table = Table([*short, Column(" ".join(shown))])
    for defect in defects:
        if defect.patch:
            table.add_row(
                defect.id,
                defect.severity,
                "own" if defect.site == "own_code" else "added",
                defect.first_stage or _UNCAUGHT.get(defect.verdict, UNKNOWN),
                [_MARKS[defect.guards[name].outcome] for name in shown.values()],
            )
    return table


def _columns(defects: Sequence[AuditedDefect], guards: Sequence[GuardRow]) -> dict[str, str]:
    """The guards' names by letter. Of many, those that missed everything are left out."""
    active = {n for each in defects for n, cell in each.guards.items() if cell.outcome != "missed"}
    lettered = zip(_letters(guards), guards, strict=True)
    return {key: g.name for key, g in lettered if len(guards) <= _COLUMNS or g.name in active}


def _letters(guards: Sequence[GuardRow]) -> list[str]:
    return list(islice(cycle(ascii_letters), len(guards)))


def guards_table(guards: Sequence[GuardRow]) -> Iterator[Block]:
    table = Table.of(left=("", "guard", "stage"), right=("caught", "alone", "alarms", "seconds"))
    for letter, guard in zip(_letters(guards), guards, strict=True):
        table.add_row(
            letter,
            guard.name,
            guard.stage if guard.installed else "not installed",
            *(str(len(each or ())) for each in (guard.catches, guard.unique_catches)),
            f"{guard.false_alarms}/{guard.harmless_changes}",
            figure(guard.seconds, ".1f"),
        )
    yield from (table, Text(_GUARD_LEGEND, "muted"))


def gaps(report: AuditReport) -> Iterator[Block]:
    yield from _unmeasured(report.guards)
    yield from _unplanted(report.defects)


def _unplanted(defects: Sequence[AuditedDefect]) -> Iterator[Block]:
    absent = [defect for defect in defects if not defect.patch]
    for verdict, reason in dict.fromkeys((each.verdict, each.reason) for each in absent):
        alike = (each.id for each in absent if each.reason == reason)
        yield Text(f"{', '.join(alike)}: {verdict.replace('_', ' ')}: {reason}", "warning")


def left_out(report: AuditReport) -> Iterator[Block]:
    if report.left_out:
        yield from (Text("Seen, and not run:"), Bullets(by_reason(report.left_out)))


def _unmeasured(guards: Sequence[GuardRow]) -> Iterator[Block]:
    """Each reason once, with what the first such guard printed."""
    for reason in dict.fromkeys(guard.reason for guard in guards if guard.reason):
        alike = [guard for guard in guards if guard.reason == reason]
        yield Text(
            f"Not measured: {', '.join(guard.name for guard in alike)}: {reason}.", "warning"
        )
        yield from _output(alike[0].output, lines=5)


def _detail(defect: AuditedDefect, evidence: bool) -> Iterator[Block]:
    place = ", in a file that the audit added" if defect.site == "added" else ""
    yield Text(f"{defect.id} ({defect.severity}): {defect.verdict}{place}", "strong")
    if defect.verdict == "missed":
        yield Text(f"What would stop it: {defect.advice}")
    if defect.reason:
        yield Text(f"Note: {defect.reason}.", "warning")
    yield Text(f"Proof: {defect.after.output if defect.after else ''}")
    yield diff(defect.patch or "", None if evidence else 30, defect.faulty_lines)
    if defect.test:
        yield Text(f"This test shows it. Add it to {defect.test_path}:")
        yield Code([Text(line) for line in defect.test.splitlines()])
    yield from _outputs(defect) if evidence else ()


def _outputs(defect: AuditedDefect) -> Iterator[Block]:
    for name, cell in defect.guards.items():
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
        f"Since {baseline.commit[:12]}, on the {counted(baseline.shared, 'defect')} that both "
        f"audits judged: from {then} to {now}."
    )
    yield Bullets(list(map(_change, baseline.changes)))


def _change(change: VerdictChange) -> str:
    stages = (change.was_stage, change.now_stage)
    was, now = (f"caught at {stage}" if stage else "missed" for stage in stages)
    return (
        f"{change.id}: was {was}, is {now}{'' if change.same_plant else ' (planted differently)'}"
    )


def _summary(report: AuditReport) -> Iterator[Block]:
    counts = Counter(defect.verdict.replace("_", " ") for defect in report.defects)
    listed = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    yield Text(f"Defects: {listed}.")
    if any(defect.kind == "logic" and defect.patch for defect in report.defects):
        yield Text(LEANS_HIGH, "muted")
    if report.scored == "own_code" and report.score_added is not None:
        yield Text(f"Scored apart: {report.score_added:.1f} of 100{_SCORED['added']}.")
    yield Text(_score_line(report), "strong")


def _score_line(report: AuditReport) -> str:
    ran = f"{sum(g.status == 'measured' for g in report.guards)} of {len(report.guards)} guards ran"
    if report.score is None or report.score_interval is None:
        return f"No score, since no proven defect was caught or missed. {ran}."
    (low, high), early = report.score_interval, figure(report.score_before_publish, ".1f")
    return (
        f"Score: {report.score:.1f} of 100{_SCORED[report.scored]} ({CONFIDENCE:.0%} interval "
        f"{low:.0f} to {high:.0f}); {ran}. Before publishing: {early}."
    )
