"""A comparison of runs: the verdict, and each paired difference."""

from collections.abc import Iterator, Sequence

from metrics.stats.estimates import Estimate
from metrics.stats.looks import FIRST_LEVEL
from metrics.stats.paired import FEWEST_CLUSTERS
from runner.reports.document import (
    Block,
    Bullets,
    Column,
    Document,
    Header,
    Section,
    Table,
    Text,
    details,
)
from runner.reports.figures import STYLES, UNKNOWN, all_of, bounds, figure, interval, points
from runner.reports.views import decision, follow_ups
from runner.reports.views.caveats import further_warnings, leading_warnings
from runner.reports.views.footprint import SMALLEST
from runner.reports.views.statistics import assessment_sections, horizon_text, phases_table
from runner.scoring.comparison_results import Arm, Comparison, Difference, Ranking
from runner.scoring.metrics import PRIMARY
from runner.scoring.models import other_models
from runner.scoring.run_results import Aggregate, Assessment

LEGEND = (
    "Differences are paired by trajectory. * marks the primary metric, which decides; the verdicts "
    "of the others are corrected for their number. What was added is for one checkpoint. "
    f"{SMALLEST}"
)
# A short table has these beside the primary metric and the pass rate.
_MAIN = ("vigilance", "sound_share", "worn_lines_added", "billed_cost")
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


def findings(comparison: Comparison) -> str:
    """How the two were set up differently, and on which other metrics either is better."""
    return " ".join([*comparison.set_up, *decision.other_findings(comparison)]) or _UNSTATED


def _exact_test(comparison: Comparison) -> Iterator[str]:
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


def all_warnings(arms: Sequence[Arm], said: Sequence[str]) -> list[str]:
    """The warnings that were `said` of these arms. Work by another model than was asked leads."""
    leading = [
        f"{arm.name}: {each}" for arm in arms for each in other_models(arm.model, arm.served_by)
    ]
    rest = [each for each in said if not any(line.endswith(each) for line in leading)]
    names = all_of([arm.name for arm in arms if arm.scripted])
    scripted = f"Scripted, and no model: {names}. Such an agent plays back prepared code."
    gaps = [f"Not all of {arm.name} was measured." for arm in arms if _has_gaps(arm)]
    return [*leading, *[scripted] * bool(names), *gaps, *rest]


def _has_gaps(arm: Arm) -> bool:
    return not arm.complete and arm.agent != "manual"


def differences_blocks(comparison: Comparison) -> Iterator[Block]:
    """A table of the main differences, and one of the others as detail."""
    names = (comparison.primary, comparison.a.statistics.pass_rate, *_MAIN)
    main = [each for each in comparison.differences if each.metric in names]
    yield _differences_table(comparison, main)
    others = _differences_table(
        comparison, [each for each in comparison.differences if each not in main]
    )
    said = map(Text, _exact_test(comparison))
    yield Text(LEGEND, "muted")
    yield details(others, *said, title="The other differences")


def pair_blocks(comparison: Comparison, *, has_answer: bool) -> list[Block]:
    """One pair of a plan or a ranking."""
    said = [Text(answer(comparison))] * has_answer
    return [*said, Text(findings(comparison)), *differences_blocks(comparison)]


def _differences_table(comparison: Comparison, differences: Sequence[Difference]) -> Table:
    a, b = comparison.a.name, comparison.b.name
    figures = Table.of([""], [a, b, "diff.", "95% interval"]).columns
    table = Table([*figures, Column("better")])
    for each in differences:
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
    """Each arm's figures over all that it ran."""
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
    yield from _mismatch([arm.statistics.metrics[name] for arm in arms])
    phases = phases_table({arm.name: arm.statistics for arm in arms})
    yield details(
        *phases, *(block for arm in arms for block in _about(arm)), title="More of each arm"
    )


def _mismatch(rates: Sequence[Aggregate]) -> Iterator[Text]:
    if len({frozenset(rate.by_trajectory) for rate in rates}) > 1:
        yield Text("These means are over different trajectories, and do not compare.", "warning")
    elif any(rate.missing for rate in rates):
        yield Text("Some of these means lack checkpoints, so they may not compare.", "warning")


def _about(arm: Arm) -> Iterator[Block]:
    sources = "; ".join(f"{kind} {source}" for kind, source in arm.sources)
    is_plain = len({source for _, source in arm.sources}) == 1
    yield Text(f"{describe(arm)}. Figures: {arm.sources.tests if is_plain else sources}.")
    lines = list(map(horizon_text, arm.statistics.horizons))
    second_turns = " ".join(follow_ups.summary(arm.statistics.follow_ups))
    yield Bullets([*lines, second_turns] if second_turns else lines)


def comparison_header(comparison: Comparison) -> Header:
    said = [*decision.inheritance(comparison.inheritance_costs), findings(comparison)]
    return _header(
        [comparison.a, comparison.b], [comparison], answer(comparison), said, comparison.warnings
    )


def ranking_header(ranking: Ranking) -> Header:
    costs = [cost for each in ranking.comparisons for cost in each.inheritance_costs]
    first = decision.groups_answer(ranking.groups, ranking.primary)
    said = list(decision.inheritance(costs))
    return _header(ranking.arms, ranking.comparisons, first, said, ranking.warnings)


def _header(
    arms: Sequence[Arm],
    comparisons: Sequence[Comparison],
    first: str,
    said: Sequence[str],
    warnings: Sequence[str],
) -> Header:
    lettered = [f"{arm.name} is {arm.folder}." for arm in arms if arm.name != arm.folder]
    return Header(
        subject=" against ".join(arm.name for arm in arms),
        answer=first,
        certainty=decision.certainty(comparisons),
        details=[*[" ".join(lettered)] * bool(lettered), *said],
        warnings=leading_warnings(all_warnings(arms, warnings)),
    )


def closing(arms: Sequence[Arm], warnings: Sequence[str], assessment: Assessment) -> Section:
    return details(
        *further_warnings(all_warnings(arms, warnings)), *assessment_sections(assessment)
    )


def comparison_document(comparison: Comparison) -> Document:
    arms = [comparison.a, comparison.b]
    blocks = [
        *differences_blocks(comparison),
        *decision.next_steps([comparison]),
        details(*arms_blocks(arms), title="Quality and cost"),
        closing(arms, comparison.warnings, comparison.assessment),
    ]
    return Document(blocks, comparison_header(comparison))


def ranking_document(ranking: Ranking) -> Document:
    pairs = [
        details(*pair_blocks(each, has_answer=True), title=f"{each.a.name} against {each.b.name}")
        for each in ranking.comparisons
    ]
    blocks = [
        *arms_blocks(ranking.arms),
        *pairs,
        *decision.next_steps(ranking.comparisons),
        closing(ranking.arms, ranking.warnings, ranking.assessment),
    ]
    return Document(blocks, ranking_header(ranking))
