"""Paired differences between two runs, each with its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from metrics.stats.clusters import TINY
from metrics.stats.looks import Looks
from metrics.stats.paired import ALPHA, FEWEST_CLUSTERS, holm, smallest_p
from metrics.wording import Sentence
from runner.scoring.comparison_results import Difference, Verdict
from runner.scoring.footprints import why_no_merit
from runner.scoring.gaps import code_gaps, energy_gap
from runner.scoring.metrics import ENERGY, FOOTPRINT, METRICS, PRIMARY
from runner.scoring.pairs import Pairs
from runner.scoring.stored_run import StoredRun
from runner.scoring.vigilance_results import ENOUGH_PROVEN

Runs = tuple[StoredRun, StoredRun]


@dataclass(frozen=True)
class ComparisonTerms:
    """The terms on which two runs are compared.

    `comparisons` is how many are made of this primary metric, as in a plan with many arms.
    """

    primary: str = PRIMARY
    under_test: str | None = None
    comparisons: int = 1
    were_planned: bool = True
    looks: Looks = field(default_factory=Looks)


def share_in_common(a: StoredRun, b: StoredRun) -> float:
    """Of the weight of defects that was aimed for, the part that was proven in both runs."""
    common = sum(METRICS["vigilance"].weights(Pairs.of("vigilance", a, b).a.values()))
    shares = []
    for run in (a, b):
        proven = sum(each.weight for each in METRICS["vigilance"].observe(run))
        share = run.vigilance.proven_share if run.vigilance else None
        shares.append(share * common / proven if share else 0)
    return min(shares)


def differences(a: StoredRun, b: StoredRun, terms: ComparisonTerms) -> list[Difference]:
    """The difference in each metric that the first run has, the primary one first."""
    first, *rest = (Pairs.of(name, a, b) for name in dict.fromkeys([terms.primary, *METRICS]))
    return judged(
        [first, *(each for each in rest if each.a or each.metric == PRIMARY)], (a, b), terms
    )


def judged(metrics: Sequence[Pairs], runs: Runs, terms: ComparisonTerms) -> list[Difference]:
    """Each metric's verdict. Holm's method corrects all but the first as one family."""
    first, *rest = (each.test.t_p if each.test else 1 for each in metrics)
    return [
        _difference(each, min(1, terms.comparisons * p), each is metrics[0], runs, terms.looks)
        for each, p in zip(metrics, [first, *holm(rest)], strict=True)
    ]


def _difference(pairs: Pairs, t_p: float, is_primary: bool, runs: Runs, looks: Looks) -> Difference:
    metric, mean = METRICS[pairs.metric], pairs.mean()
    exact = pairs.test.exact_p if pairs.test else None
    is_ahead = _first_is_ahead(pairs.metric, mean.estimate)
    reason = _why_not_separable(pairs, t_p, looks) or why_unearned(
        pairs.metric, mean.estimate, runs
    )
    verdict: Verdict = "not_separable" if reason else "a_better" if is_ahead else "b_better"
    return Difference(
        metric=pairs.metric,
        primary=is_primary,
        a=metric.overall(pairs.a.values()),
        b=metric.overall(pairs.b.values()),
        **vars(mean),
        p_value=None if exact is None else max(exact, t_p),
        exact_p=exact,
        smallest_p=smallest_p(mean.n),
        verdict=verdict,
        reason=reason,
        source=" and ".join(dict.fromkeys(getattr(run.sources, metric.kind) for run in runs)),
        by_trajectory=pairs.differences,
    )


def _why_not_separable(pairs: Pairs, corrected_p: float, looks: Looks) -> Sentence | None:
    count, test = len(pairs.a), pairs.test
    if not count:
        return Sentence("it was not measured in both runs")
    if test is None or count < FEWEST_CLUSTERS:
        return Sentence(
            "a verdict takes {fewest} trajectories: with {count}, an exact paired test cannot give "
            "a p-value below {p:.3g}",
            fewest=FEWEST_CLUSTERS,
            count=count,
            p=smallest_p(count),
        )
    if replace(test, t_p=corrected_p).separates(looks.level):
        return None
    if test.t_p > ALPHA:
        return Sentence("the difference is within what chance would give")
    if test.exact_p > ALPHA:
        return _too_few_agree(pairs, test.exact_p)
    if corrected_p > ALPHA:
        return Sentence("it does not survive the correction for many tests")
    said = "Student's p-value is {p:.3f}, and to allow for a second look it must be {level:g}"
    return Sentence(said, p=corrected_p, level=looks.level)


def _too_few_agree(pairs: Pairs, p: float) -> Sentence:
    untied = sum(abs(each) > TINY for each in pairs.differences.values())
    if untied < FEWEST_CLUSTERS:
        said = "a verdict takes {fewest} trajectories that do not tie, and there are {untied}"
        return Sentence(said, fewest=FEWEST_CLUSTERS, untied=untied)
    return Sentence("too few trajectories agree (exact p-value {p:.3f})", p=p)


def _first_is_ahead(metric: str, difference: float | None) -> bool:
    return (difference or 0) * METRICS[metric].better > 0


def why_unearned(metric: str, difference: float | None, runs: Runs) -> Sentence | None:
    """Why a clear lead may come only from what was left out, or is none, if so."""
    ahead, behind = runs if _first_is_ahead(metric, difference) else runs[::-1]
    if not METRICS[metric].better:
        return Sentence("neither more nor less of it is better")
    if metric in ENERGY:
        return _why_energy_misleads(metric, ahead, behind)
    if len(code_gaps(ahead, metric)) > len(code_gaps(behind, metric)):
        return Sentence("the run that is ahead has more code that could not be measured")
    if metric == "vigilance" and share_in_common(ahead, behind) < ENOUGH_PROVEN:
        return Sentence("under half of the defects' weight was proven in both runs")
    return _why_footprint_misleads(metric, ahead, behind) if metric in FOOTPRINT else None


def _why_footprint_misleads(metric: str, ahead: StoredRun, behind: StoredRun) -> Sentence | None:
    if _unknown_share(metric, ahead) > _unknown_share(metric, behind):
        return Sentence("the run that is ahead has more footprints that are not known")
    return why_no_merit(ahead, behind)


def _unknown_share(metric: str, run: StoredRun) -> float:
    return METRICS[metric].missing(run) / len(run.steps)


def _why_energy_misleads(metric: str, *runs: StoredRun) -> Sentence | None:
    if len({row.energy_counter for run in runs for row in run.rows} - {None}) > 1:
        return Sentence("one counter measured accelerators, and the other processors")
    return next(filter(None, (energy_gap(run, metric) for run in runs)), None)
