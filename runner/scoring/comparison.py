"""Compare stored runs: two, or each of many with every other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from pathlib import Path

from metrics.wording import Sentence, short_list
from runner.errors import RunError
from runner.scoring.aggregates import statistics_of
from runner.scoring.assessment import assess
from runner.scoring.caveats import caveats
from runner.scoring.comparison_results import Arm, Comparison, Difference, Ranking
from runner.scoring.conditions import TESTABLE, require_comparable
from runner.scoring.differences import ComparisonTerms, differences, judged
from runner.scoring.groups import groups_of
from runner.scoring.inheritance import inheritance_costs
from runner.scoring.metrics import METRICS
from runner.scoring.models import served_by
from runner.scoring.next_steps import next_step
from runner.scoring.pairs import Pairs
from runner.scoring.primary import primary_for
from runner.scoring.set_ups import set_up_differences
from runner.scoring.stored_run import StoredRun
from runner.scoring.usage import total
from trajectories.reading import suggest
from workspaces.contents import printable

_NAME_LENGTH = 16


@dataclass(frozen=True)
class Peers:
    """Runs that are compared on the same terms, by their names."""

    runs: Mapping[str, StoredRun]
    arms: Mapping[str, Arm]
    terms: ComparisonTerms

    @classmethod
    def of(cls, runs: Mapping[str, StoredRun], terms: ComparisonTerms) -> "Peers":
        return cls(runs, {name: _arm_of(name, run) for name, run in runs.items()}, terms)

    def compare(self, first: str, second: str) -> Comparison:
        """Raises RunError if the two cannot be compared."""
        pair, terms = {name: self.runs[name] for name in (first, second)}, self.terms
        (a, b), arms = pair.values(), [self.arms[first], self.arms[second]]
        tested = require_comparable(a, b, terms.under_test)
        found = differences(a, b, terms)
        remarks = [(False, text) for text in (*_caveats(a, b, terms), *_narrowed(found, *arms))]
        said = "Under test, {field}: {detail}."
        conditions = [Sentence(said, field=field, detail=detail) for field, detail in tested]
        return Comparison(
            a=arms[0],
            b=arms[1],
            primary=terms.primary,
            verdict=found[0].verdict,
            under_test=terms.under_test,
            complete=all(arm.complete for arm in arms) and found[0].estimate is not None,
            warnings=warnings_of(arms),
            differences=found,
            assessment=assess([a, b], *remarks, *((True, each) for each in conditions)),
            look=terms.looks.number,
            level=terms.looks.level,
            set_up=set_up_differences(pair, {field for field, _ in tested}),
            inheritance_costs=inheritance_costs(pair, terms),
            next_step=next_step(found[0], (a, b), list(self.runs.values()), terms),
        )

    def groups(self, made: Iterable[Comparison]) -> list[list[str]]:
        """The groups that do not separate. The comparisons that were `made` keep their verdicts."""
        found = {frozenset((each.a.name, each.b.name)): each.differences[0] for each in made}
        strict = replace(self.terms, comparisons=comb(len(self.runs), 2))
        for first, second in combinations(self.runs, 2):
            if (key := frozenset((first, second))) not in found:
                a, b = self.runs[first], self.runs[second]
                [found[key]] = judged([Pairs.of(strict.primary, a, b)], (a, b), strict)
        apart = [key for key, each in found.items() if each.verdict != "not_separable"]
        sign = METRICS[strict.primary].better
        means = {
            n: arm.statistics.estimate_of(strict.primary).estimate for n, arm in self.arms.items()
        }
        return groups_of({n: sign * mean for n, mean in means.items() if mean is not None}, apart)


def compare_folders(
    folders: Sequence[Path], primary: str | None, under_test: str | None
) -> Comparison | Ranking:
    if primary and primary not in METRICS:
        raise RunError(f"--primary {primary}: no such metric. {suggest(primary, METRICS)}")
    if under_test and under_test not in TESTABLE:
        raise RunError(f"--under-test {under_test}: no such field. {suggest(under_test, TESTABLE)}")
    stored = list(map(StoredRun, folders))
    runs = dict(zip(_names(stored), stored, strict=True))
    terms = terms_for(stored, primary, under_test)
    terms = replace(terms, comparisons=max(terms.comparisons, comb(len(runs), 2)))
    peers = Peers.of(runs, terms)
    return peers.compare(*runs) if len(runs) == 2 else _ranking(peers)


def _names(runs: Sequence[StoredRun]) -> list[str]:
    names = [printable(run.folder.path.name) for run in runs]
    if len(set(names)) == len(names) and max(map(len, names)) <= _NAME_LENGTH:
        return names
    return [chr(ord("A") + n % 26) * (1 + n // 26) for n in range(len(names))]


def _ranking(peers: Peers) -> Ranking:
    made, arms = [], list(peers.arms.values())
    for first, second in combinations(peers.runs, 2):
        try:
            made.append(peers.compare(first, second))
        except RunError as error:
            folders = (peers.runs[name].folder.path for name in (first, second))
            raise RunError(f"{' and '.join(map(str, folders))}: {error}") from error
    pairs = combinations(peers.runs.values(), 2)
    remarks = [(False, text) for a, b in pairs for text in _caveats(a, b, peers.terms)]
    return Ranking(
        primary=peers.terms.primary,
        under_test=peers.terms.under_test,
        complete=all(each.complete for each in made),
        groups=peers.groups(made),
        warnings=warnings_of(arms),
        arms=arms,
        comparisons=made,
        assessment=assess(list(peers.runs.values()), *remarks),
    )


def terms_for(
    runs: Sequence[StoredRun], primary: str | None, under_test: str | None
) -> ComparisonTerms:
    """The terms for comparing runs. Arms of one plan are compared on its terms."""
    plan = runs[0].manifest.plan if len({run.manifest.plan for run in runs}) == 1 else None
    planned = (
        ComparisonTerms(plan.primary, plan.under_test, plan.comparisons)
        if plan
        else ComparisonTerms(primary_for(*runs))
    )
    chosen = primary or planned.primary, under_test or planned.under_test
    looks = max((run.looks for run in runs), key=lambda each: (-each.level, each.number))
    were_planned = chosen == (planned.primary, planned.under_test)
    return ComparisonTerms(*chosen, planned.comparisons, were_planned, looks)


def _arm_of(name: str, run: StoredRun) -> Arm:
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
