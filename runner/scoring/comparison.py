"""Paired differences between two runs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from metrics.stats.paired import ALPHA, FEWEST_CLUSTERS, Paired, holm, paired, smallest_p
from runner.errors import RunError
from runner.scoring.aggregates import statistics_of
from runner.scoring.assessment import assess
from runner.scoring.comparison_results import Arm, Comparison, Difference, Verdict
from runner.scoring.conditions import TESTABLE, require_comparable
from runner.scoring.metrics import METRICS, PRIMARY, mean_of
from runner.scoring.stored_run import StoredRun
from runner.scoring.wording import short_list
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


@dataclass(frozen=True)
class _Pairs:
    metric: str
    values: dict[str, tuple[float, float]]
    test: Paired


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
        else ComparisonTerms()
    )
    chosen = primary or planned.primary, under_test or planned.under_test
    return ComparisonTerms(
        *chosen, planned.comparisons, chosen == (planned.primary, planned.under_test)
    )


def arm_of(name: str, run: StoredRun) -> Arm:
    costs = [trial.billed_cost for trial in run.trials if trial.ledger.turns]
    known = [cost for cost in costs if cost is not None]
    return Arm(
        name=name,
        folder=printable(run.folder.path.name),
        agent=run.config.agent,
        model=run.config.connection.model,
        scripted=run.config.scripted,
        isolation=run.isolation,
        config_hash=run.manifest.config_hash,
        complete=run.is_complete,
        billed_cost=math.fsum(known) if costs and known == costs else None,
        sources=run.sources,
        statistics=statistics_of(run),
    )


def compare(runs: dict[str, StoredRun], terms: ComparisonTerms) -> Comparison:
    """Compare two runs.

    `runs` has a, then b, by their names. Raises RunError if they cannot be compared.
    """
    a, b = runs.values()
    tested = require_comparable(a, b, terms.under_test)
    found = differences(a, b, terms)
    first, second = (arm_of(*each) for each in runs.items())
    remarks = [(False, text) for text in _caveats(a, b, terms)]
    remarks += [(True, f"Under test, {field}: {detail}.") for field, detail in tested]
    return Comparison(
        a=first,
        b=second,
        primary=terms.primary,
        verdict=found[0].verdict,
        under_test=terms.under_test,
        complete=first.complete and second.complete and found[0].estimate is not None,
        differences=found,
        assessment=assess([a, b], *remarks),
    )


def differences(a: StoredRun, b: StoredRun, terms: ComparisonTerms) -> list[Difference]:
    """The difference in each metric.

    The primary metric first. Holm's method corrects the others as one family.
    """
    first, *rest = (_pairs(name, a, b) for name in dict.fromkeys([terms.primary, *METRICS]))
    shown = [each for each in rest if each.values or each.metric == PRIMARY]
    p_values = [1 if each.test.t_p is None else each.test.t_p for each in (first, *shown)]
    corrected = [p_values[0], *holm(p_values[1:])]
    return [
        _difference(each, min(1, terms.comparisons * p), each is first, _source(each, a, b))
        for each, p in zip((first, *shown), corrected, strict=True)
    ]


def _pairs(metric: str, a: StoredRun, b: StoredRun) -> _Pairs:
    ours, theirs, values = METRICS[metric].cells(a), METRICS[metric].cells(b), {}
    for name, cells in ours.items():
        if shared := [cell for cell in cells if cell in theirs.get(name, {})]:
            values[name] = mean_of(cells, shared), mean_of(theirs[name], shared)
    low, high = METRICS[metric].bounds
    return _Pairs(metric, values, paired([x - y for x, y in values.values()], high - low))


def _source(pairs: _Pairs, *runs: StoredRun) -> str:
    kind = METRICS[pairs.metric].kind
    return " and ".join(dict.fromkeys(getattr(run.sources, kind) for run in runs))


def _difference(pairs: _Pairs, t_p: float, is_primary: bool, source: str) -> Difference:
    mean, exact = pairs.test.mean, pairs.test.exact_p
    reason = _why_not_separable(pairs.test, t_p)
    is_ahead = (mean.estimate or 0) * METRICS[pairs.metric].better > 0
    verdict: Verdict = "not_separable" if reason else "a_better" if is_ahead else "b_better"
    a, b = _means(list(pairs.values.values()))
    return Difference(
        metric=pairs.metric,
        primary=is_primary,
        a=a,
        b=b,
        **vars(mean),
        p_value=None if exact is None else max(exact, t_p),
        exact_p=exact,
        smallest_p=smallest_p(mean.n),
        verdict=verdict,
        reason=reason,
        source=source,
        by_trajectory={name: x - y for name, (x, y) in pairs.values.items()},
    )


def _means(pairs: Sequence[tuple[float, float]]) -> tuple[float | None, float | None]:
    return (fmean(x for x, _ in pairs), fmean(y for _, y in pairs)) if pairs else (None, None)


def _why_not_separable(test: Paired, corrected_p: float) -> str | None:
    count = test.mean.n
    if not count:
        return "it was not measured in both runs"
    if test.t_p is None or test.exact_p is None or count < FEWEST_CLUSTERS:
        return (
            f"a verdict takes {FEWEST_CLUSTERS} trajectories: with {count}, an exact paired test "
            f"cannot give a p-value below {smallest_p(count):.3g}"
        )
    if test.t_p > ALPHA:
        return "the difference is within what chance would give"
    if test.exact_p > ALPHA:
        return f"too few trajectories agree (exact p-value {test.exact_p:.3f})"
    return "it does not survive the correction for many tests" if corrected_p > ALPHA else None


def _caveats(a: StoredRun, b: StoredRun, terms: ComparisonTerms) -> Iterator[str]:
    if not terms.were_planned:
        yield "The primary metric, or the field under test, was chosen after the runs."
    if apart := sorted(set(a.names) ^ set(b.names)):
        yield f"Only one run has {short_list(apart)}, which no difference includes."
    if a.config.seed != b.config.seed:
        yield "The runs have different seeds, so they drew other needles and defects."
    if a.manifest.imported:
        yield 'Settings that read "not stated" may differ between the runs.'
