"""A comparison for the terminal."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Table

from runner.comparing.model import Arm, Comparison, Difference
from runner.reports.measures import MEASURES, PRIMARY
from runner.reports.statistics_table import assessment_text, bounds, horizon_text
from runner.reports.terminal import UNKNOWN, figure, heading, new_table, plain

LEGEND = (
    "Differences are paired by trajectory. * marks the primary metric; the verdicts of the others "
    "are corrected for their number. A slope is for one amendment."
)


def answer(comparison: Comparison) -> str:
    main, a, b = comparison.differences[0], comparison.a.name, comparison.b.name
    measure = MEASURES[main.metric]
    if main.estimate is None:
        return f"{a} and {b} cannot be ranked by {measure.label}: {main.reason}."
    form = f"+{measure.form}"
    interval = "no interval" if main.low is None else f"95%: {bounds(main.low, main.high, form)}"
    size = f"{a} less {b} is {main.estimate:{form}} ({interval})"
    if main.verdict == "not_separable":
        return f"{a} and {b} do not separate on {measure.label}, as {main.reason}. {size}."
    return f"{a if main.verdict == 'a_better' else b} is better on {measure.label}. {size}."


def certainty(main: Difference) -> Iterator[str]:
    if main.exact_p is not None:
        yield (
            f"An exact paired test gives p = {main.exact_p:.3g}. With {main.n} trajectories it "
            f"cannot go below {main.smallest_p:.3g}."
        )


def describe(arm: Arm) -> str:
    model = f", {arm.model}" if arm.model else ""
    return f"{arm.name}: {arm.agent}{model}{' (scripted, not a model)' * arm.scripted}"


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
