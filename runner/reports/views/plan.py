"""A plan's verdict on its bars, and the forecast of its dry run."""

from collections.abc import Iterator

from runner.reports.document import Block, Document, Header, Section, Table, Text, warnings
from runner.reports.figures import STYLES, bounds, figure
from runner.reports.view import View, listed
from runner.reports.views import comparison
from runner.reports.views.statistics import assessment_sections
from runner.scoring.metrics import UNITS
from runner.scoring.plan_results import Forecast, PlanReport
from runner.store.plans import CONTROL, Bar


def answer(report: PlanReport) -> str:
    missed = dict.fromkeys(bar.arm for bar in report.bars if bar.verdict == "missed")
    if missed:
        return f"Off: {' and '.join(missed)} missed a bar."
    if not report.complete:
        return "No verdict: not everything was measured."
    return "Every bar is met." if report.bars else "This plan states no bar."


def bars_table(report: PlanReport) -> Table:
    table = Table.of(["arm", "must have"], ["figure", "95% interval", ""])
    for bar in report.bars:
        style = STYLES.get(bar.metric)
        form = "+" * (bar.level == CONTROL) + (style.form if style else "g")
        verdict = "killed" if (bar.kind, bar.verdict) == ("kill rule", "missed") else bar.verdict
        cells = figure(bar.estimate, form), bounds(bar.low, bar.high, form)
        table.add_row(bar.arm, _demand(bar), *cells, verdict.replace("_", " "))
    return table


def _demand(bar: Bar) -> str:
    """A rule as it was understood, with its unit."""
    unit = UNITS[bar.metric]
    label = STYLES[bar.metric].label if bar.metric in STYLES else bar.metric
    sign = ">=" if bar.side == "at_least" else "<="
    level = bar.level if isinstance(bar.level, str) else unit.show(bar.level)
    slack = f" {'-' if sign == '>=' else '+'} {unit.show(bar.margin)}" if bar.margin else ""
    return f"{label} {sign} {level}{slack}{', confidently' * bar.confidently}"


def notes(report: PlanReport) -> Iterator[str]:
    if report.stopped:
        yield f"Stopped: {report.stopped}."
    yield from dict.fromkeys(f"Not measured: {bar.reason}." for bar in report.bars if bar.reason)
    yield from report.refusals


def plan_document(report: PlanReport) -> Document:
    blocks: list[Block] = [bars_table(report)] if report.bars else []
    for each in report.comparisons:
        words = map(Text, [comparison.answer(each), *comparison.certainty(each.differences[0])])
        table: list[Block] = [comparison.differences_table(each), Text(comparison.LEGEND, "muted")]
        blocks.append(Section(f"{each.a.name} against {each.b.name}", [*words, *table]))
    blocks.append(Section("Quality and cost", list(comparison.arms_blocks(report.arms))))
    subject = f"Plan {report.name}, {report.hash[:12]}."
    header = Header(
        subject, answer(report), warnings=[*comparison.who_worked(report.arms), *notes(report)]
    )
    blocks += warnings(report.warnings)
    return Document([*blocks, *assessment_sections(report.assessment)], header)


def forecast_view(forecast: Forecast) -> View:
    data = forecast.model_dump(mode="json")
    return View(
        lambda: data, {name: listed(name) for name in ("arms", "bars")}, lambda: _forecast(forecast)
    )


def _forecast(forecast: Forecast) -> Document:
    size = f"{forecast.trajectories} trajectories, {forecast.trials} trials of each"
    table = Table.of(["arm"], ["turns", "most dollars"])
    for arm in forecast.arms:
        most = "no bound" if arm.most_cost is None else f"{arm.most_cost:,.2f}"
        table.add_row(arm.name, str(arm.turns), most)
    rules = Table.of(["arm", "must have", "as a"])
    for bar in forecast.bars:
        rules.add_row(bar.arm, _demand(bar), bar.kind)
    understood = [Section("Its rules, as understood", [rules])] if forecast.bars else []
    return Document(
        [table, *understood, Section("", [Text(_cost(forecast)), Text(_power(forecast))])],
        Header("Dry run.", f"{forecast.turns} turns: {size}. Nothing was run."),
    )


def _cost(forecast: Forecast) -> str:
    if forecast.most_cost is not None:
        return (
            f"It can cost ${forecast.most_cost:,.2f} at most, plus the request that passes each "
            "turn's limit. Turns discarded after a fault are extra, within any budget."
        )
    if forecast.budget:
        return f"It stops at ${forecast.budget:,.2f}, but its last turns have no `cost_limit`."
    return "Nothing bounds its cost. Add `prices`, a `cost_limit` and a `budget`."


def _power(forecast: Forecast) -> str:
    if len(forecast.arms) < 2:
        return "With one arm, there is nothing to compare."
    if forecast.detectable is None:
        return (
            f"It cannot separate any arms: with {forecast.trajectories} trajectories, an exact "
            f"paired test cannot give a p-value below {forecast.smallest_p:.3g}. That takes six."
        )
    style = STYLES[forecast.primary]
    return (
        f"It would find a true difference of {forecast.detectable:{style.form}} in "
        f"{style.label} four times in five. {forecast.assumptions}"
    )
