"""What is solid and what is fragile in one run or several, from their data alone."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from metrics.wording import Sentence, short_list
from runner import defaults
from runner.scoring.aggregates import by_trajectory, noise_floor
from runner.scoring.metrics import METRICS, PRIMARY
from runner.scoring.primary import primary_for
from runner.scoring.run_results import Assessment
from runner.scoring.stored_run import StoredRun

ENOUGH_TRIALS, ENOUGH_TRAJECTORIES = 3, 6
_SATURATED = 0.99

# Whether it is solid, and the sentence.
_Remark = tuple[bool, str]


def assess(runs: Sequence[StoredRun], *more: _Remark) -> Assessment:
    topics = (_size, _gaps, _noise, _blind_reverting, _cover, _saturation, _isolation, _origin)
    remarks = dict.fromkeys([*more, *(remark for topic in topics for remark in topic(runs))])
    return Assessment(
        solid=tuple(text for is_solid, text in remarks if is_solid),
        fragile=tuple(text for is_solid, text in remarks if not is_solid),
    )


def _solid(template: str, **values: object) -> _Remark:
    return True, Sentence(template, **values)


def _fragile(template: str, **values: object) -> _Remark:
    return False, Sentence(template, **values)


def _size(runs: Sequence[StoredRun]) -> Iterator[_Remark]:
    count = len(set.intersection(*(set(METRICS[PRIMARY].cells(run)) for run in runs)))
    if count >= ENOUGH_TRAJECTORIES:
        yield _solid("The figures rest on {count} trajectories.", count=count)
    elif count == 1:
        yield _fragile("One trajectory gives no interval, and says little about other tasks.")
    elif count:
        yield _fragile("{n} trajectories give wide intervals. A verdict takes six.", n=count)
    trials = min(run.config.trials for run in runs)
    if trials >= ENOUGH_TRIALS:
        yield _solid("Each trajectory was tried {trials} times.", trials=trials)
    elif not all(run.config.scripted for run in runs):
        yield _fragile("Fewer than three trials say little about how much an agent varies.")


def _gaps(runs: Sequence[StoredRun]) -> Iterator[_Remark]:
    rows = [row for run in runs for row in run.steps]
    if gaps := sum(row.status == "not_measured" for row in rows):
        said = "{gaps} of {count} checkpoints were not measured, and are in no figure."
        yield _fragile(said, gaps=gaps, count=len(rows))
    else:
        yield _solid("Every checkpoint was measured, {count} in all.", count=len(rows))
    if unread := sum(row.status == "graded" and row.erosion is None for row in rows):
        yield _fragile("There is no readable code, and so no erosion, at {n} of them.", n=unread)


def _noise(runs: Sequence[StoredRun]) -> Iterator[_Remark]:
    cells = [each for run in runs for each in noise_floor(METRICS[primary_for(*runs)], run).items()]
    floors = {name: fmean(own.values()) for name, own in cells}
    if high := [f"{name} {f:.0%}" for name, f in floors.items() if f >= defaults.MAX_NOISE]:
        said = "The noise floor is high: without working code, tests pass in {trajectory}."
        yield _fragile(said, trajectory=short_list(high))
    if not floors or any(
        METRICS[primary_for(*runs)].cells(run).keys() - floors.keys() for run in runs
    ):
        yield _fragile("The noise floor was not measured. A plan, or `run --baselines`, does that.")
    elif not high:
        yield _solid("The noise floor is at most {floor:.0%}.", floor=max(floors.values()))


def _blind_reverting(runs: Sequence[StoredRun]) -> Iterator[_Remark]:
    for run in runs:
        if run.vigilance and run.vigilance.score is not None:
            yield run.vigilance.noise_floor == 0, run.vigilance.floor_in_words


def _cover(runs: Sequence[StoredRun]) -> Iterator[_Remark]:
    for run in runs:
        cover = run.config.vigilance.cover if run.config.vigilance else None
        trials = run.vigilance.trials if run.vigilance else ()
        if thin := [t.trajectory for t in trials if t.finished and cover and not t.has(cover)]:
            yield _fragile(
                "The team found too little honest work in {names}, so plants there are easier to "
                "see than elsewhere.",
                names=short_list(list(dict.fromkeys(thin))),
            )


def _saturation(runs: Sequence[StoredRun]) -> Iterator[_Remark]:
    rates = [by_trajectory(METRICS[primary_for(*runs)].cells(run)) for run in runs]
    if easy := [name for name in rates[0] if all(r.get(name, 0) >= _SATURATED for r in rates)]:
        said = "Saturated: nearly every test passes in {trajectory}, which so ranks nobody."
        yield _fragile(said, trajectory=short_list(easy))


def _isolation(runs: Sequence[StoredRun]) -> Iterator[_Remark]:
    agents = [run for run in runs if not run.config.scripted]
    if len(agents) < len(runs):
        yield _fragile(
            "A scripted agent plays back prepared code, and says nothing about any model."
        )
    if any(run.isolation == "none" for run in agents):
        yield _fragile("An agent ran with no isolation that we can vouch for.")
    elif agents and not any(run.manifest.imported for run in agents):
        yield _solid("Agents ran in a sandbox, out of reach of the hidden tests.")


def _origin(runs: Sequence[StoredRun]) -> Iterator[_Remark]:
    if hosts := sorted({host for run in runs for host in run.config.connection.allowed_hosts}):
        yield _fragile("An agent could also reach {hosts}.", hosts=short_list(hosts))
    sources = {source for run in runs for _, source in run.sources} - {"measured here"}
    if "imported" in sources:
        yield _fragile("Some figures were imported, and are taken on trust.")
    if "handed in by a vendor" in sources:
        yield _fragile("Some work was handed in by a vendor. Nothing shows how it was made.")
    if any(row.cost_source == "agent" for run in runs for row in run.rows):
        yield _fragile("Some costs are the agent's own word, at prices that it assumed.")
