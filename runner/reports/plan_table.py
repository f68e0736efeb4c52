"""A plan's verdict, and its dry run, for the terminal."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table

from runner.plans.file import CONTROL
from runner.plans.forecast import Forecast
from runner.plans.verdicts import BarResult, PlanReport
from runner.reports import comparison_table
from runner.reports.measures import MEASURES
from runner.reports.statistics_table import assessment_text, bounds
from runner.reports.terminal import figure, heading, new_table, plain
from runner.reports.view import View, listed


def answer(report: PlanReport) -> str:
    missed = dict.fromkeys(bar.arm for bar in report.bars if bar.verdict == "missed")
    if missed:
        return f"Off: {' and '.join(missed)} missed a bar."
    if not report.complete:
        return "No verdict: not everything was measured."
    return "Every bar is met." if report.bars else "This plan states no bar."


def bars_table(report: PlanReport) -> Table:
    table = new_table(["arm", "must have"], ["figure", "95% interval", ""])
    for bar in report.bars:
        measure = MEASURES.get(bar.metric)
        form = "+" * (bar.level == CONTROL) + (measure.form if measure else "g")
        verdict = "killed" if (bar.kind, bar.verdict) == ("kill rule", "missed") else bar.verdict
        cells = figure(bar.estimate, form), bounds(bar.low, bar.high, form)
        table.add_row(plain(bar.arm), _demand(bar, form), *cells, verdict.replace("_", " "))
    return table


def _demand(bar: BarResult, form: str) -> str:
    label = MEASURES[bar.metric].label if bar.metric in MEASURES else bar.metric
    sign, form = (">=", form.lstrip("+")) if bar.side == "at_least" else ("<=", form.lstrip("+"))
    level = bar.level if isinstance(bar.level, str) else format(bar.level, form)
    slack = f" {'-' if sign == '>=' else '+'} {bar.margin:{form}}" if bar.margin else ""
    return f"{label} {sign} {level}{slack}{', confidently' * bar.confidently}"


def notes(report: PlanReport) -> Iterator[str]:
    if report.stopped:
        yield f"Stopped: {report.stopped}."
    yield from dict.fromkeys(f"Not measured: {bar.reason}." for bar in report.bars if bar.reason)
    yield from report.refusals


def plan_table(report: PlanReport) -> Iterator[RenderableType]:
    yield plain(f"Plan {report.name}, {report.hash[:12]}.", "dim")
    yield plain(answer(report), "bold")
    yield from (plain(note, "yellow") for note in notes(report))
    if report.bars:
        yield from ("", bars_table(report))
    for comparison in report.comparisons:
        yield from heading(f"{comparison.a.name} against {comparison.b.name}")
        yield plain(comparison_table.answer(comparison))
        yield from map(plain, comparison_table.certainty(comparison.differences[0]))
        yield from ("", comparison_table.differences_table(comparison))
        yield plain(comparison_table.LEGEND, "dim")
    yield from comparison_table.arms_section(report.arms)
    yield from assessment_text(report.assessment)


def forecast_view(forecast: Forecast) -> View:
    data = forecast.model_dump(mode="json")
    return View(lambda: data, {"arms": listed("arms")}, lambda: _forecast(forecast))


def _forecast(forecast: Forecast) -> Iterator[RenderableType]:
    size = f"{forecast.trajectories} trajectories, {forecast.trials} trials of each"
    yield plain(f"{forecast.turns} turns: {size}. Nothing was run.", "bold")
    table = new_table(["arm"], ["turns", "most dollars"])
    for arm in forecast.arms:
        most = "no bound" if arm.most_cost is None else f"{arm.most_cost:,.2f}"
        table.add_row(plain(arm.name), str(arm.turns), most)
    yield from ("", table, "", plain(_cost(forecast)), plain(_power(forecast)))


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
    measure = MEASURES[forecast.primary]
    return (
        f"It would find a true difference of {forecast.detectable:{measure.form}} in "
        f"{measure.label} four times in five. {forecast.assumptions}"
    )
