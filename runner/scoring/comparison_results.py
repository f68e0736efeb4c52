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


class Comparison(Frozen):
    """Two runs, compared. `verdict` is that of the `primary` metric."""

    a: Arm
    b: Arm
    primary: str
    verdict: Verdict
    under_test: str | None
    complete: bool
    warnings: list[SentenceText]
    differences: list[Difference]
    assessment: Assessment
