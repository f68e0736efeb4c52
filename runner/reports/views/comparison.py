"""A comparison of runs: the verdict, and each paired difference."""

from collections.abc import Iterator, Sequence

from metrics.stats.estimates import Estimate
from metrics.stats.looks import FIRST_LEVEL
from metrics.stats.paired import FEWEST_CLUSTERS
from runner.reports.document import Block, Bullets, Document, Header, Section, Table, Text, warnings
from runner.reports.figures import STYLES, UNKNOWN, bounds, figure, interval, points
from runner.reports.views import decision, follow_ups
from runner.reports.views.footprint import SMALLEST
from runner.reports.views.statistics import assessment_sections, horizon_text, phases_table
from runner.scoring.comparison_results import Arm, Comparison, Ranking
from runner.scoring.metrics import PRIMARY
from runner.scoring.models import other_models

LEGEND = (
    "Differences are paired by trajectory. * marks the primary metric; the verdicts of the others "
    "are corrected for their number. A slope is for one amendment. What was added or made worse is "
    f"the footprint of one checkpoint. {SMALLEST}"
)
_UNSTATED = "Nothing that is stored says how they were set up differently."


def answer(comparison: Comparison) -> str:
    main, a, b = comparison.differences[0], comparison.a.name, comparison.b.name
    style = STYLES[main.metric]
    if main.estimate is None:
        return f"{a} and {b} cannot be ranked by {style.label}: {main.reason}."
    found = Estimate(main.estimate, main.low, main.high, main.n)
    gap = points(found) if "%" in style.form else interval(found, f"+{style.form}")
    size = f"{a} has {figure(main.a, style.form)} and {b} {figure(main.b, style.form)}"
    size += f": a gap of {gap}"
    if main.verdict == "not_separable":
        return f"{a} and {b} do not separate on {style.label}. {size}. But {main.reason}."
    return f"{a if main.verdict == 'a_better' else b} is better on {style.label}. {size}."


def details(comparison: Comparison) -> Iterator[str]:
    yield " ".join([*comparison.set_up, *decision.other_findings(comparison)]) or _UNSTATED
    main = comparison.differences[0]
    if main.exact_p is not None and main.n >= FEWEST_CLUSTERS:
        stricter = f" As this is not the first look, Student's must give {comparison.level:g}."
        yield (
            f"An exact paired test gives p = {main.exact_p:.3g}. With {main.n} trajectories it "
            f"cannot go below {main.smallest_p:.3g}.{stricter * (comparison.level < FIRST_LEVEL)}"
        )


def describe(arm: Arm) -> str:
    model = f", {arm.model}" if arm.model else ""
    name = arm.name if arm.name == arm.folder else f"{arm.name} ({arm.folder})"
    return f"{name}: {arm.agent}{model}{' (scripted, not a model)' * arm.scripted}"


def who_worked(arms: Sequence[Arm]) -> list[str]:
    """A line for each arm whose work was not all by the model asked for."""
    return [
        f"{arm.name}: {said}" for arm in arms for said in other_models(arm.model, arm.served_by)
    ]


def later_warnings(said: Sequence[str], leading: Sequence[str]) -> list[Text]:
    """The warnings that a header lacks. One that all arms have is not under an arm's name."""
    return warnings(each for each in said if not any(line.endswith(each) for line in leading))


def differences_table(comparison: Comparison) -> Table:
    a, b = comparison.a.name, comparison.b.name
    table = Table.of([""], [a, b, "diff.", "95% interval", "better"])
    for each in comparison.differences:
        label, form = STYLES[each.metric]
        table.add_row(
            label + "*" * each.primary,
            *(figure(value, form) for value in (each.a, each.b)),
            figure(each.estimate, f"+{form}"),
            bounds(each.low, each.high, f"+{form}"),
            {"a_better": a, "b_better": b}.get(each.verdict, "neither"),
        )
    return table


def arms_blocks(arms: Sequence[Arm]) -> Iterator[Block]:
    name = arms[0].statistics.pass_rate
    title = "pass rate" if name == PRIMARY else "new tests"
    table = Table.of(["arm"], [title, "95% interval", "noise floor", "dollars a trial"])
    for arm in arms:
        rate, cost = arm.statistics.metrics[name], arm.statistics.metrics.get("billed_cost")
        table.add_row(
            arm.name,
            figure(rate.estimate, ".1%"),
            bounds(rate.low, rate.high, ".1%"),
            figure(rate.noise_floor, ".1%"),
            figure(cost.estimate, ".2f") if cost else UNKNOWN,
        )
    yield table
    if len({frozenset(arm.statistics.metrics[name].by_trajectory) for arm in arms}) > 1:
        yield Text("These means are over different trajectories, and do not compare.", "warning")
    yield from phases_table({arm.name: arm.statistics for arm in arms})
    for arm in arms:
        yield from _about(arm)


def _about(arm: Arm) -> Iterator[Block]:
    sources = "; ".join(f"{kind} {source}" for kind, source in arm.sources)
    is_plain = len({source for _, source in arm.sources}) == 1
    yield Text(f"{describe(arm)}. Figures: {arm.sources.tests if is_plain else sources}.")
    lines = list(map(horizon_text, arm.statistics.horizons))
    second_turns = " ".join(follow_ups.summary(arm.statistics.follow_ups))
    yield Bullets([*lines, second_turns] if second_turns else lines)


def comparison_document(comparison: Comparison) -> Document:
    arms = Section("Quality and cost", list(arms_blocks([comparison.a, comparison.b])))
    leading = who_worked([comparison.a, comparison.b])
    differences: list[Block] = [differences_table(comparison), Text(LEGEND, "muted")]
    said = [*decision.inheritance(comparison.inheritance_costs), *details(comparison)]
    return Document(
        [
            *differences,
            *decision.next_steps([comparison]),
            arms,
            *later_warnings(comparison.warnings, leading),
            *assessment_sections(comparison.assessment),
        ],
        Header("", answer(comparison), said, leading),
    )


def ranking_header(ranking: Ranking, warnings: Sequence[str]) -> Header:
    costs = [cost for each in ranking.comparisons for cost in each.inheritance_costs]
    first = decision.groups_answer(ranking.groups, ranking.primary)
    return Header("", first, list(decision.inheritance(costs)), warnings)


def ranking_document(ranking: Ranking) -> Document:
    leading = who_worked(ranking.arms)
    pairs = [
        Section(
            f"{each.a.name} against {each.b.name}", [Text(answer(each)), *map(Text, details(each))]
        )
        for each in ranking.comparisons
    ]
    return Document(
        [
            *pairs,
            *decision.next_steps(ranking.comparisons),
            Section("Quality and cost", list(arms_blocks(ranking.arms))),
            *later_warnings(ranking.warnings, leading),
            *assessment_sections(ranking.assessment),
        ],
        ranking_header(ranking, leading),
    )
