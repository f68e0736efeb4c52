"""A plan's verdict on its bars, and what its comparisons come to."""

from collections.abc import Iterator, Sequence

from metrics.wording import counted
from runner.reports.document import Block, Document, Header, Section, Table, details
from runner.reports.figures import STYLES, all_of, bounds, figure
from runner.reports.views import comparison, decision
from runner.reports.views.caveats import RESUME, leading_warnings
from runner.scoring.metrics import UNITS
from runner.scoring.plan_results import BarResult, PlanReport
from runner.store.plans import CONTROL, Bar


def plan_header(report: PlanReport) -> Header:
    said = [*decision.inheritance(report.inheritance_costs)]
    if len(report.arms) > 2 and not report.refusals:
        said.insert(0, decision.groups_answer(report.groups, report.primary))
    else:
        said += map(comparison.answer, report.comparisons)
    if not report.bars and report.complete and said:
        first, *said = said
    else:
        first = _answer(report)
    return Header(
        subject=f"Plan {report.name}, {report.hash[:12]}",
        answer=first,
        certainty=_certainty(report),
        details=[] if report.waiting else said,
        warnings=[
            *_notes(report),
            *leading_warnings(comparison.all_warnings(report.arms, report.warnings)),
        ],
    )


def _answer(report: PlanReport) -> str:
    if missed := [bar for bar in report.bars if bar.verdict == "missed"]:
        arms = list(dict.fromkeys(bar.arm for bar in missed))
        needs = f"It needed {'; '.join(map(demand, missed))}." if len(arms) == 1 else ""
        return f"The plan rules out {all_of(arms)}, for missing a bar. {needs}".strip()
    if report.waiting:
        return f"There is no verdict yet: work is due from {all_of(report.waiting)}."
    if not report.complete:
        return "No verdict: not everything was measured."
    return "Every bar is met." if report.bars else "This plan states no bar."


def _certainty(report: PlanReport) -> str:
    if report.waiting or (report.verdict != "missed" and not report.complete):
        return ""
    if not (judged := [bar for bar in report.bars if bar.verdict != "not_measured"]):
        return decision.certainty(report.comparisons)
    count = min(arm.statistics.metrics[arm.statistics.pass_rate].n for arm in report.arms)
    basis = f"This rests on {counted(count, 'trajectory')}"
    if close := _in_doubt(judged):
        return f"{basis}, too few to be sure on which side of a bar to put {all_of(close)}."
    return f"{basis}, and chance is unlikely to explain it."


def _in_doubt(bars: Sequence[BarResult]) -> list[str]:
    """The arms whose verdict could go either way. One bar that is surely missed settles it."""
    out = {bar.arm for bar in bars if bar.verdict == "missed" and bar.settled}
    return list(dict.fromkeys(bar.arm for bar in bars if not bar.settled and bar.arm not in out))


def bars_table(report: PlanReport) -> Table:
    confidence = max(bar.confidence for bar in report.bars)
    table = Table.of(["arm", "must have"], ["figure", f"{confidence:.0%} interval", "verdict"])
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


def _notes(report: PlanReport) -> Iterator[str]:
    if report.stopped:
        yield f"Stopped: {report.stopped}."
    # A bar that waits for an arm's work lacks nothing that is due.
    reasons = (bar.reason for bar in report.bars if bar.reason and not report.waiting)
    yield from dict.fromkeys(f"Not measured: {reason}." for reason in reasons)
    yield from report.refusals


def plan_document(report: PlanReport, next_task: Sequence[Block] = ()) -> Document:
    tables = [*([bars_table(report)] if report.bars else []), *comparison.arms_blocks(report.arms)]
    blocks: list[Block] = [details(*tables)] if report.waiting else list(tables)
    for each in report.comparisons:
        parts = comparison.pair_blocks(each, has_answer=len(report.arms) > 2)
        title = f"{each.a.name} against {each.b.name}"
        blocks.append(Section(title, parts, is_folded=bool(report.bars or report.waiting)))
    blocks += decision.next_steps(report.comparisons)
    blocks.append(comparison.closing(report.arms, report.warnings, report.assessment))
    return Document(blocks, plan_header(report), next=next_task or [RESUME] * (not report.complete))
