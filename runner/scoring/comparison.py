"""Paired differences between two runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from metrics.stats.paired import ALPHA, FEWEST_CLUSTERS, Paired, holm, smallest_p
from metrics.wording import Sentence, short_list
from runner.errors import RunError
from runner.scoring.aggregates import statistics_of
from runner.scoring.assessment import assess
from runner.scoring.caveats import caveats
from runner.scoring.comparison_results import Arm, Comparison, Difference, Verdict
from runner.scoring.conditions import TESTABLE, require_comparable
from runner.scoring.footprints import why_no_merit
from runner.scoring.gaps import code_gaps
from runner.scoring.metrics import FOOTPRINT, METRICS, PRIMARY
from runner.scoring.models import served_by
from runner.scoring.pairs import Pairs
from runner.scoring.primary import primary_for
from runner.scoring.rows import total
from runner.scoring.stored_run import StoredRun
from runner.scoring.vigilance_results import ENOUGH_PROVEN
from trajectories.reading import suggest
from workspaces.contents import printable

_NAME_LENGTH = 16


@dataclass(frozen=True)
class ComparisonTerms:
    """The terms on which two runs are compared.

    `comparisons` is how many are made of this primary metric, as in a plan with many arms.
    """

    primary: str = PRIMARY
    under_test: str | None = None
    comparisons: int = 1
    were_planned: bool = True


def compare_folders(a: Path, b: Path, primary: str | None, under_test: str | None) -> Comparison:
    if primary and primary not in METRICS:
        raise RunError(f"--primary {primary}: no such metric. {suggest(primary, METRICS)}")
    if under_test and under_test not in TESTABLE:
        raise RunError(f"--under-test {under_test}: no such field. {suggest(under_test, TESTABLE)}")
    runs = StoredRun(a), StoredRun(b)
    names = [printable(run.folder.path.name) for run in runs]
    if names[0] == names[1] or max(map(len, names)) > _NAME_LENGTH:
        names = ["A", "B"]
    return compare(dict(zip(names, runs, strict=True)), terms_for(*runs, primary, under_test))


def terms_for(
    a: StoredRun, b: StoredRun, primary: str | None, under_test: str | None
) -> ComparisonTerms:
    """The terms for comparing two runs. Two arms of one plan are compared on its terms."""
    plan = a.manifest.plan if a.manifest.plan == b.manifest.plan else None
    planned = (
        ComparisonTerms(plan.primary, plan.under_test, plan.comparisons)
        if plan
        else ComparisonTerms(primary_for(a, b))
    )
    chosen = primary or planned.primary, under_test or planned.under_test
    return ComparisonTerms(
        *chosen, planned.comparisons, chosen == (planned.primary, planned.under_test)
    )


def arm_of(name: str, run: StoredRun) -> Arm:
    return Arm(
        name=name,
        folder=printable(run.folder.path.name),
        agent=run.config.agent,
        model=run.config.connection.model,
        scripted=run.config.scripted,
        isolation=run.isolation,
        config_hash=run.manifest.config_hash,
        complete=run.is_complete,
        billed_cost=total([cost for trial in run.trials for cost in trial.costs]),
        warnings=list(caveats(run)),
        sources=run.sources,
        served_by=served_by(run),
        statistics=statistics_of(run),
    )


def warnings_of(arms: Sequence[Arm]) -> list[str]:
    """The warnings of all these arms, each under its name. One that all have stands once."""
    return list(
        dict.fromkeys(
            warning
            if all(warning in other.warnings for other in arms)
            else Sentence("{arm}: {warning}", arm=arm.name, warning=warning)
            for arm in arms
            for warning in arm.warnings
        )
    )


def share_in_common(a: StoredRun, b: StoredRun) -> float:
    """Of the weight of defects that was aimed for, the part that was proven in both runs."""
    common = sum(METRICS["vigilance"].weights(Pairs.of("vigilance", a, b).a.values()))
    shares = []
    for run in (a, b):
        proven = sum(each.weight for each in METRICS["vigilance"].observe(run))
        share = run.vigilance.proven_share if run.vigilance else None
        shares.append(share * common / proven if share else 0)
    return min(shares)


def compare(runs: dict[str, StoredRun], terms: ComparisonTerms) -> Comparison:
    """Compare two runs.

    `runs` has a, then b, by their names. Raises RunError if they cannot be compared.
    """
    a, b = runs.values()
    tested = require_comparable(a, b, terms.under_test)
    found = differences(a, b, terms)
    first, second = (arm_of(*each) for each in runs.items())
    remarks = [(False, text) for text in (*_caveats(a, b, terms), *_narrowed(found, first, second))]
    said = "Under test, {field}: {detail}."
    remarks += [(True, Sentence(said, field=field, detail=detail)) for field, detail in tested]
    return Comparison(
        a=first,
        b=second,
        primary=terms.primary,
        verdict=found[0].verdict,
        under_test=terms.under_test,
        complete=first.complete and second.complete and found[0].estimate is not None,
        warnings=warnings_of([first, second]),
        differences=found,
        assessment=assess([a, b], *remarks),
    )


def differences(a: StoredRun, b: StoredRun, terms: ComparisonTerms) -> list[Difference]:
    """The difference in each metric.

    The primary metric first. Holm's method corrects the others as one family.
    """
    first, *rest = (Pairs.of(name, a, b) for name in dict.fromkeys([terms.primary, *METRICS]))
    shown = [each for each in rest if each.a or each.metric == PRIMARY]
    p_values = [1 if each.test.t_p is None else each.test.t_p for each in (first, *shown)]
    corrected = [p_values[0], *holm(p_values[1:])]
    return [
        _difference(each, min(1, terms.comparisons * p), each is first, (a, b))
        for each, p in zip((first, *shown), corrected, strict=True)
    ]


def _difference(
    pairs: Pairs, t_p: float, is_primary: bool, runs: tuple[StoredRun, StoredRun]
) -> Difference:
    metric, mean, exact = METRICS[pairs.metric], pairs.test.mean, pairs.test.exact_p
    is_ahead = (mean.estimate or 0) * metric.better > 0
    reason = _why_not_separable(pairs.test, t_p) or _why_unearned(
        pairs.metric, *(runs if is_ahead else runs[::-1])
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


def _why_not_separable(test: Paired, corrected_p: float) -> Sentence | None:
    count = test.mean.n
    if not count:
        return Sentence("it was not measured in both runs")
    if test.t_p is None or test.exact_p is None or count < FEWEST_CLUSTERS:
        return Sentence(
            "a verdict takes {fewest} trajectories: with {count}, an exact paired test cannot give "
            "a p-value below {p:.3g}",
            fewest=FEWEST_CLUSTERS,
            count=count,
            p=smallest_p(count),
        )
    if test.t_p > ALPHA:
        return Sentence("the difference is within what chance would give")
    if test.exact_p > ALPHA:
        return Sentence("too few trajectories agree (exact p-value {p:.3f})", p=test.exact_p)
    if corrected_p > ALPHA:
        return Sentence("it does not survive the correction for many tests")
    return None


def _why_unearned(metric: str, ahead: StoredRun, behind: StoredRun) -> Sentence | None:
    """Why a clear lead may come only from what was left out, if so."""
    if len(code_gaps(ahead, metric)) > len(code_gaps(behind, metric)):
        return Sentence("the run that is ahead has more code that could not be measured")
    if metric == "vigilance" and share_in_common(ahead, behind) < ENOUGH_PROVEN:
        return Sentence("under half of the defects' weight was proven in both runs")
    if metric not in FOOTPRINT:
        return None
    if _unknown_share(metric, ahead) > _unknown_share(metric, behind):
        return Sentence("the run that is ahead has more footprints that are not known")
    return why_no_merit(ahead, behind)


def _unknown_share(metric: str, run: StoredRun) -> float:
    return METRICS[metric].missing(run) / len(run.steps)


def _narrowed(found: Sequence[Difference], a: Arm, b: Arm) -> Iterator[Sentence]:
    def own(difference: Difference) -> tuple[float | None, ...]:
        return tuple(arm.statistics.estimate_of(difference.metric).estimate for arm in (a, b))

    if any(each.n and (each.a, each.b) != own(each) for each in found):
        yield Sentence(
            "A difference rests on what both runs have, so the two figures beside it are not "
            "always each run's own."
        )


def _caveats(a: StoredRun, b: StoredRun, terms: ComparisonTerms) -> Iterator[Sentence]:
    if not terms.were_planned:
        yield Sentence("The primary metric, or the field under test, was chosen after the runs.")
    if apart := sorted(set(a.names) ^ set(b.names)):
        said = "Only one run has {trajectory}, which no difference includes."
        yield Sentence(said, trajectory=short_list(apart))
    if a.config.seed != b.config.seed:
        yield Sentence("The runs have different seeds, so they drew other needles and defects.")
    if a.manifest.imported:
        yield Sentence('Settings that read "not stated" may differ between the runs.')
