"""A plan's verdict on its bars, and what its comparisons come to."""

from collections.abc import Iterator

from runner.reports.document import Block, Document, Header, Section, Table, Text
from runner.reports.figures import STYLES, bounds, figure
from runner.reports.views import comparison, decision
from runner.reports.views.statistics import assessment_sections
from runner.scoring.metrics import UNITS
from runner.scoring.plan_results import PlanReport
from runner.store.plans import CONTROL, Bar


def answer(report: PlanReport) -> str:
    missed = dict.fromkeys(bar.arm for bar in report.bars if bar.verdict == "missed")
    if missed:
        return f"Off: {' and '.join(missed)} missed a bar."
    if not report.complete:
        return "No verdict: not everything was measured."
    return "Every bar is met." if report.bars else "This plan states no bar."


def details(report: PlanReport) -> Iterator[str]:
    if len(report.arms) > 2 and not report.refusals:
        yield decision.groups_answer(report.groups, report.primary)
    yield from decision.inheritance(report.inheritance_costs)
    yield from map(comparison.answer, report.comparisons)


def bars_table(report: PlanReport) -> Table:
    confidence = max(bar.confidence for bar in report.bars)
    table = Table.of(["arm", "must have"], ["figure", f"{confidence:.0%} interval", ""])
    for bar in report.bars:
        style = STYLES.get(bar.metric)
        form = "+" * (bar.level == CONTROL) + (style.form if style else "g")
        verdict = "killed" if (bar.kind, bar.verdict) == ("kill rule", "missed") else bar.verdict
        cells = figure(bar.estimate, form), bounds(bar.low, bar.high, form)
        table.add_row(bar.arm, demand(bar), *cells, verdict.replace("_", " "))
    return table


def demand(bar: Bar) -> str:
    """A rule as it was understood, with its unit."""
    unit = UNITS[bar.metric]
    label = STYLES[bar.metric].label if bar.metric in STYLES else bar.metric
    sign = ">=" if bar.side == "at_least" else "<="
    level = bar.level if isinstance(bar.level, str) else unit.show(bar.level)
    slack = f" {'-' if sign == '>=' else '+'} {unit.show(bar.margin)}" if bar.margin else ""
    how = ", confidently" if bar.kind == "bar" else ", within chance"
    return f"{label} {sign} {level}{slack}{how * bar.confidently}"


def notes(report: PlanReport) -> Iterator[str]:
    if report.stopped:
        yield f"Stopped: {report.stopped}."
    for arm in report.waiting:
        yield (
            f"{arm} waits for work. Its tasks are the handoff folders under arms/{arm}/trials. "
            "Hand each in with `longwatch submit`, naming the plan's folder."
        )
    yield from dict.fromkeys(f"Not measured: {bar.reason}." for bar in report.bars if bar.reason)
    yield from report.refusals


def plan_document(report: PlanReport) -> Document:
    blocks: list[Block] = [bars_table(report)] if report.bars else []
    blocks += decision.next_steps(report.comparisons)
    for each in report.comparisons:
        table: list[Block] = [comparison.differences_table(each), Text(comparison.LEGEND, "muted")]
        words = map(Text, comparison.details(each))
        blocks.append(Section(f"{each.a.name} against {each.b.name}", [*words, *table]))
    blocks.append(Section("Quality and cost", list(comparison.arms_blocks(report.arms))))
    subject, leading = (
        f"Plan {report.name}, {report.hash[:12]}.",
        comparison.who_worked(report.arms),
    )
    header = Header(subject, answer(report), list(details(report)), [*leading, *notes(report)])
    blocks += comparison.later_warnings(report.warnings, leading)
    return Document([*blocks, *assessment_sections(report.assessment)], header)
