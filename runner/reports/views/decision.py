"""What comparisons come to, in words: groups, differences, inheritance costs and the next step."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from metrics.stats.estimates import Estimate
from runner.reports.document import Block, Section, Text, command
from runner.reports.figures import STYLES, interval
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
        return f"No two of {_all_of(groups[0])} separate on {label}, so they have no order."
    listed = "; ".join(", ".join(group) for group in groups)
    return (
        f"On {label}, the groups are, best first: {listed}. Arms within a group do not separate. "
        "One is better than another only where they share no group."
    )


def other_findings(comparison: Comparison) -> Iterator[str]:
    """The metrics beside the primary one on which either arm is better."""
    for verdict, arm in (("a_better", comparison.a), ("b_better", comparison.b)):
        labels = [
            STYLES[d.metric].label for d in comparison.differences[1:] if d.verdict == verdict
        ]
        if labels:
            also = "also " * (comparison.verdict == verdict)
            yield f"{arm.name} is {also}better on {_all_of(labels)}."


def inheritance(costs: Sequence[InheritanceCost]) -> Iterator[str]:
    for (arm, other), found in groupby(costs, lambda each: (each.arm, each.reference_arm)):
        if known := [each for each in found if each.n]:
            verdicts = {each.verdict for each in known}
            lead = next(said for verdict, said in _INHERITANCE.items() if verdict in verdicts)
            amounts = _all_of(list(map(_amount, known)))
            yield f"{lead.format(arm=arm)} Against {other}, an amendment costs it {amounts}."


def _amount(cost: InheritanceCost) -> str:
    factor, form, unit = _AMOUNTS[cost.metric]
    return interval(Estimate(cost.estimate, cost.low, cost.high, cost.n).scaled(factor), form, unit)


def next_steps(comparisons: Sequence[Comparison]) -> list[Section]:
    steps = [(each, each.next_step) for each in comparisons if each.next_step]
    blocks: list[Block] = [
        Text(f"{each.a.name} and {each.b.name}: " * (len(comparisons) > 1) + step.advice)
        for each, step in steps
    ]
    largest = max((step for _, step in steps), key=lambda s: s.more_trajectories or 0, default=None)
    if largest and largest.commands:
        blocks += [Text(_GROWING), command(*largest.commands)]
    return [Section("Next step", blocks)] if blocks else []


def _all_of(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
