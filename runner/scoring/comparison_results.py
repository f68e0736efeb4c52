"""A comparison, field for field as its JSON shows it. None means "not known"."""

from typing import Literal

from metrics.grading.results import Frozen
from runner.scoring.run_results import Assessment, ModelShare, SentenceText, Sources, Statistics

Verdict = Literal["a_better", "b_better", "not_separable"]


class Arm(Frozen):
    """One run, as a comparison or a plan sums it up."""

    name: str
    folder: str
    agent: str
    model: str | None
    scripted: bool
    isolation: str
    config_hash: str
    complete: bool
    billed_cost: float | None
    warnings: list[SentenceText]
    sources: Sources
    statistics: Statistics
    served_by: list[ModelShare]


class Difference(Frozen):
    """The difference between two runs in one metric.

    `estimate` is `a` less `b`, over the `n` trajectories and the checkpoints that both have.
    `p_value` is the larger of the exact test's and Student's, once that is corrected.
    """

    metric: str
    primary: bool
    a: float | None
    b: float | None
    estimate: float | None
    low: float | None
    high: float | None
    n: int
    p_value: float | None
    exact_p: float | None
    smallest_p: float
    verdict: Verdict
    reason: SentenceText | None
    source: str
    by_trajectory: dict[str, float]


class InheritanceCost(Frozen):
    """What an agent's own earlier work costs it in one metric, over the amendments.

    `arm` goes on from its `own` code, and `reference_arm` from the `reference`'s. The `estimate` is
    positive where the first does worse: fewer tests, more tokens or more time.
    """

    arm: str
    reference_arm: str
    metric: str
    own: float | None
    reference: float | None
    estimate: float | None
    low: float | None
    high: float | None
    n: int
    verdict: Literal["cost", "gain", "not_separable"]
    reason: SentenceText | None


class NextStep(Frozen):
    """What would likely settle a comparison, if its gap is as it looks.

    `more_trajectories` is None where no reasonable number would. `turns` and `cost` are for every
    run that would get them.
    """

    more_trajectories: int | None
    turns: int | None
    cost: float | None
    advice: SentenceText
    commands: list[str]


class Comparison(Frozen):
    """Two runs, compared. `verdict` is that of the `primary` metric.

    At this `look`, Student's p-value must reach `level`. `set_up` says how the runs were made
    differently.
    """

    a: Arm
    b: Arm
    primary: str
    verdict: Verdict
    under_test: str | None
    complete: bool
    warnings: list[SentenceText]
    differences: list[Difference]
    assessment: Assessment
    look: int
    level: float
    set_up: list[SentenceText]
    inheritance_costs: list[InheritanceCost]
    next_step: NextStep | None


class Ranking(Frozen):
    """Three or more runs, each compared with every other.

    No two runs in one of the `groups` separate on the `primary` metric, and two that share no group
    do.
    """

    primary: str
    under_test: str | None
    complete: bool
    groups: list[list[str]]
    warnings: list[SentenceText]
    arms: list[Arm]
    comparisons: list[Comparison]
    assessment: Assessment
