"""The forecast of a plan's dry run."""

from collections.abc import Iterator

from metrics.stats.paired import FEWEST_CLUSTERS
from metrics.wording import counted
from runner.reports.document import Block, Document, Header, Section, Table, Text
from runner.reports.figures import STYLES, percent
from runner.reports.view import View, listed
from runner.reports.views.plan import demand
from runner.scoring.metrics import METRICS, UNITS
from runner.scoring.plan_results import BarForecast, Forecast
from runner.store.plans import CONTROL

# An arm that fails a rule more often than this, although it equals the control, does so by chance.
_TOO_OFTEN = 0.1


def forecast_view(forecast: Forecast) -> View:
    data = forecast.model_dump(mode="json")
    return View(
        lambda: data, {name: listed(name) for name in ("arms", "bars")}, lambda: _document(forecast)
    )


def _document(forecast: Forecast) -> Document:
    trials = counted(forecast.trials, "trial")
    size = f"{counted(forecast.trajectories, 'trajectory')}, {trials} of each"
    done = f" {forecast.turns_done} of them are done." if forecast.turns_done else ""
    table = Table.of(["arm"], ["turns", "most dollars"])
    for arm in forecast.arms:
        most = "no bound" if arm.most_cost is None else f"{arm.most_cost:,.2f}"
        table.add_row(arm.name, str(arm.turns), most)
    rules = [Section("Its rules, as understood", list(_rules(forecast)))] if forecast.bars else []
    return Document(
        [table, *rules, Section("", [Text(_cost(forecast)), Text(" ".join(_power(forecast)))])],
        Header("Dry run.", f"{counted(forecast.turns, 'turn')}: {size}.{done} Nothing was run."),
    )


def _rules(forecast: Forecast) -> Iterator[Block]:
    table = Table.of(["arm", "must have", "as a"])
    for bar in forecast.bars:
        table.add_row(bar.arm, demand(bar), bar.kind)
    yield table
    chances = Table.of(["an arm that equals the control fails"], [""])
    for rule, chance in {demand(bar): _chance(bar) for bar in forecast.bars}.items():
        chances.add_row(rule, chance)
    yield chances
    if any(b.level == CONTROL and (b.equal_arm_fails or 0) > _TOO_OFTEN for b in forecast.bars):
        yield Text(
            "Chance alone can rule out an arm that is as good as the control. A kill rule with "
            "`confidently: true` guards against that.",
            "warning",
        )


def _chance(bar: BarForecast) -> str:
    if bar.equal_arm_fails is None:
        takes_pilot = bar.level != CONTROL and bar.metric in METRICS
        return "not known without a --pilot" if takes_pilot else "not known"
    chance = percent(bar.equal_arm_fails) if bar.equal_arm_fails >= 0.01 else "under 1%"
    return f"{'up to ' * bar.is_bound}{chance} of the time"


def _cost(forecast: Forecast) -> str:
    if forecast.most_cost is not None:
        return (
            f"It can cost ${forecast.most_cost:,.2f} at most, plus the request that passes each "
            "turn's limit. Turns discarded after a fault are extra, within any budget."
        )
    if forecast.budget:
        return f"It stops at ${forecast.budget:,.2f}, but its last turns have no `cost_limit`."
    return "Nothing bounds its cost. Add `prices`, a `cost_limit` and a `budget`."


def _power(forecast: Forecast) -> Iterator[str]:
    if len(forecast.arms) < 2:
        yield "With one arm, there is nothing to compare."
        return
    if forecast.trajectories < FEWEST_CLUSTERS:
        yield (
            f"It cannot separate any arms: with {counted(forecast.trajectories, 'trajectory')}, "
            f"an exact paired test cannot give a p-value below {forecast.smallest_p:.3g}. "
            "That takes six."
        )
        return
    style = STYLES[forecast.primary]
    if forecast.detectable is not None:
        least = _amount(forecast.detectable, forecast.primary)
        yield f"It would find a true difference of {least} in {style.label} four times in five."
    if forecast.difference and forecast.power is not None:
        size = _amount(forecast.difference, forecast.primary)
        yield f"It would find one of {size} {percent(forecast.power)} of the time."
    if forecast.look > 1:
        yield "That allows for the results that were already looked at."
    yield forecast.assumptions


def _amount(value: float, metric: str) -> str:
    if "%" in STYLES[metric].form:
        return f"{value * 100:.1f} points"
    return UNITS[metric].show(float(f"{value:.3g}"))
