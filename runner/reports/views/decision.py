"""What comparisons come to, in words: groups, differences, inheritance costs and the next step."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from metrics.stats.estimates import Estimate
from metrics.stats.paired import FEWEST_CLUSTERS
from metrics.wording import counted
from runner.reports.document import Block, Section, Text, command
from runner.reports.figures import STYLES, all_of, interval
from runner.scoring.comparison_results import Comparison, InheritanceCost

# Each amount's factor, format and unit.
_AMOUNTS = {
    "isolated_pass_rate": (100, "+.1f", " points of its new tests"),
    "tokens": (1, "+,.0f", " tokens"),
    "seconds": (1, "+,.1f", " seconds"),
}
_INHERITANCE = {
    "cost": "Its own earlier code costs {arm} at later amendments.",
    "gain": "{arm} does better on its own earlier code than on the reference's.",
    "not_separable": "{arm} shows no clear inheritance cost.",
}
_GROWING = "Where there are no more tasks, more trials may do. Either way, no turn is repeated:"


def groups_answer(groups: Sequence[Sequence[str]], primary: str) -> str:
    label = STYLES[primary].label
    if not groups:
        return f"The arms cannot be ranked by {label}."
    if len(groups) == 1:
        return f"No two of {all_of(groups[0])} separate on {label}, so they have no order."
    best = (
        f"{groups[0][0]} is best"
        if len(groups[0]) == 1
        else f"No arm beats {all_of(groups[0], 'or')}"
    )
    listed = "; ".join(", ".join(group) for group in groups)
    return (
        f"{best} on {label}. The groups are, best first: {listed}. Arms within a group do not "
        "separate. One is better than another only where they share no group."
    )


def certainty(comparisons: Sequence[Comparison]) -> str:
    """One sentence on how far the verdicts of these comparisons can be trusted."""
    count = min((each.differences[0].n for each in comparisons), default=0)
    basis = counted(count, "trajectory")
    if not count:
        return ""
    if count < FEWEST_CLUSTERS:
        return f"This is weak evidence, from only {basis}, so any real gap is still open."
    if all(each.verdict == "not_separable" for each in comparisons):
        return f"This rests on {basis}, and does not show that the arms are alike."
    return (
        f"This rests on {basis}, and chance gives such a verdict about one time in twenty, or less."
    )


def other_findings(comparison: Comparison) -> Iterator[str]:
    """The metrics beside the primary one on which either arm is better."""
    for verdict, arm in (("a_better", comparison.a), ("b_better", comparison.b)):
        labels = [
            STYLES[d.metric].label for d in comparison.differences[1:] if d.verdict == verdict
        ]
        if labels:
            also = "also " * (comparison.verdict == verdict)
            yield f"{arm.name} is {also}better on {all_of(labels)}."


def inheritance(costs: Sequence[InheritanceCost]) -> Iterator[str]:
    for (arm, other), found in groupby(costs, lambda each: (each.arm, each.reference_arm)):
        if known := [each for each in found if each.n]:
            verdicts = {each.verdict for each in known}
            lead = next(said for verdict, said in _INHERITANCE.items() if verdict in verdicts)
            amounts = all_of(list(map(_amount, known)))
            yield f"{lead.format(arm=arm)} Against {other}, an amendment costs it {amounts}."


def _amount(cost: InheritanceCost) -> str:
    factor, form, unit = _AMOUNTS[cost.metric]
    return interval(Estimate(cost.estimate, cost.low, cost.high, cost.n).scaled(factor), form, unit)


def _advice(comparisons: Sequence[Comparison]) -> list[str]:
    """Each piece of advice once, with the pairs that it is for unless that is all."""
    pairs: dict[str, list[str]] = {}
    for each in comparisons:
        if each.next_step:
            pairs.setdefault(each.next_step.advice, []).append(f"{each.a.name} and {each.b.name}")
    return [
        advice if len(names) == len(comparisons) else f"{'; '.join(names)}: {advice}"
        for advice, names in pairs.items()
    ]


def next_steps(comparisons: Sequence[Comparison]) -> list[Section]:
    steps = [each.next_step for each in comparisons if each.next_step]
    blocks: list[Block] = list(map(Text, _advice(comparisons)))
    largest = max(steps, key=lambda s: s.more_trajectories or 0, default=None)
    if largest and largest.commands:
        blocks += [Text(_GROWING), command(*largest.commands)]
    return [Section("Next step", blocks)] if blocks else []
