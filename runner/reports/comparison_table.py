"""A comparison for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table

from metrics.stats.estimates import Estimate
from metrics.stats.paired import FEWEST_CLUSTERS
from runner.comparing.model import Arm, Comparison, Difference
from runner.reports.measures import MEASURES, PRIMARY
from runner.reports.statistics_table import assessment_text, bounds, horizon_text
from runner.reports.terminal import UNKNOWN, figure, heading, interval, new_table, plain, points

LEGEND = (
    "Differences are paired by trajectory. * marks the primary metric; the verdicts of the others "
    "are corrected for their number. A slope is for one amendment."
)


def answer(comparison: Comparison) -> str:
    main, a, b = comparison.differences[0], comparison.a.name, comparison.b.name
    measure = MEASURES[main.metric]
    if main.estimate is None:
        return f"{a} and {b} cannot be ranked by {measure.label}: {main.reason}."
    found = Estimate(main.estimate, main.low, main.high, main.n)
    gap = points(found) if "%" in measure.form else interval(found, f"+{measure.form}")
    size = f"{a} has {main.a:{measure.form}} and {b} {main.b:{measure.form}}: a gap of {gap}"
    if main.verdict == "not_separable":
        return f"{a} and {b} do not separate on {measure.label}. {size}. But {main.reason}."
    return f"{a if main.verdict == 'a_better' else b} is better on {measure.label}. {size}."


def certainty(main: Difference) -> Iterator[str]:
    if main.exact_p is not None and main.n >= FEWEST_CLUSTERS:
        yield (
            f"An exact paired test gives p = {main.exact_p:.3g}. With {main.n} trajectories it "
            f"cannot go below {main.smallest_p:.3g}."
        )


def describe(arm: Arm) -> str:
    model = f", {arm.model}" if arm.model else ""
    name = arm.name if arm.name == arm.folder else f"{arm.name} ({arm.folder})"
    return f"{name}: {arm.agent}{model}{' (scripted, not a model)' * arm.scripted}"


def differences_table(comparison: Comparison) -> Table:
    a, b = plain(comparison.a.name), plain(comparison.b.name)
    table = new_table([""], [a, b, "diff.", "95% interval", "better"])
    for each in comparison.differences:
        label, form = MEASURES[each.metric].label, MEASURES[each.metric].form
        table.add_row(
            label + "*" * each.primary,
            *(figure(value, form) for value in (each.a, each.b)),
            figure(each.estimate, f"+{form}"),
            bounds(each.low, each.high, f"+{form}"),
            {"a_better": a, "b_better": b}.get(each.verdict, "neither"),
        )
    return table


def arms_section(arms: Sequence[Arm]) -> Iterator[RenderableType]:
    table = new_table(["arm"], ["pass rate", "95% interval", "noise floor", "dollars a trial"])
    for arm in arms:
        rate, cost = arm.statistics.metrics[PRIMARY], arm.statistics.metrics.get("billed_cost")
        table.add_row(
            plain(arm.name),
            figure(rate.estimate, ".1%"),
            bounds(rate.low, rate.high, ".1%"),
            figure(rate.noise_floor, ".1%"),
            figure(cost.estimate, ".2f") if cost else UNKNOWN,
        )
    yield from (*heading("Quality and cost"), table)
    if len({frozenset(arm.statistics.metrics[PRIMARY].by_trajectory) for arm in arms}) > 1:
        yield plain("These means are over different trajectories, and do not compare.", "yellow")
    for arm in arms:
        sources = "; ".join(f"{kind} {source}" for kind, source in arm.sources)
        is_plain = len({source for _, source in arm.sources}) == 1
        yield plain(f"{describe(arm)}. Figures: {arm.sources.tests if is_plain else sources}.")
        yield from (plain(f"  {horizon_text(each)}") for each in arm.statistics.horizons)


def comparison_table(comparison: Comparison) -> Iterator[RenderableType]:
    yield plain(answer(comparison), "bold")
    yield from map(plain, certainty(comparison.differences[0]))
    yield from ("", differences_table(comparison), plain(LEGEND, "dim"))
    yield from arms_section([comparison.a, comparison.b])
    yield from assessment_text(comparison.assessment)
