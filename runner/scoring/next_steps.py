"""What would settle a comparison that gave no verdict: how much more, its cost, and the command."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from metrics.stats.clusters import TINY
from metrics.stats.power import MOST_CLUSTERS, more_clusters
from metrics.wording import Sentence
from runner.scoring.comparison_results import Difference, NextStep
from runner.scoring.differences import ComparisonTerms, Runs, why_unearned
from runner.scoring.stored_run import StoredRun
from runner.scoring.usage import total
from runner.store.plans import PlanFolder
from workspaces.contents import printable

_TIED = Sentence(
    "They tie on every trajectory, so more like these would not separate them. Decide on another "
    "figure, such as the cost, or try harder tasks."
)
_TOO_CLOSE = Sentence(
    "If the gap is as small as it looks, {most} more trajectories would not settle it. Decide on "
    "another figure, such as the cost.",
    most=MOST_CLUSTERS,
)
_AS_BEFORE = "  # with any other options as before"
# From fewer, nothing is known of how much trajectories differ.
_ENOUGH_TO_JUDGE = 3


def next_step(
    main: Difference, pair: Runs, growing: Sequence[StoredRun], terms: ComparisonTerms
) -> NextStep | None:
    """The next step for two finished runs that do not separate. All the `growing` would take it."""
    if not _awaits_data(main, pair):
        return None
    differences = list(main.by_trajectory.values())
    more = more_clusters(differences, terms.looks.after(main.n).level / terms.comparisons)
    if more is None:
        advice = _TIED if max(map(abs, differences)) <= TINY else _TOO_CLOSE
        return NextStep(more_trajectories=None, turns=None, cost=None, advice=advice, commands=[])
    each = total([_cost_of_a_trajectory(run) for run in growing])
    turns = round(more * sum(map(_turns_of_a_trajectory, growing)))
    cost = None if each is None else more * each
    return NextStep(
        more_trajectories=more,
        turns=turns,
        cost=cost,
        advice=_advice(more, turns, cost, is_least=main.n < _ENOUGH_TO_JUDGE),
        commands=list(dict.fromkeys(line for run in growing for line in _commands(run, more))),
    )


def _awaits_data(main: Difference, pair: Runs) -> bool:
    """Whether nothing but chance keeps two runs from a verdict."""
    is_open = main.verdict == "not_separable" and main.n > 0
    is_finished = all(run.is_complete for run in pair)
    return is_open and is_finished and not why_unearned(main.metric, main.estimate, pair)


def _advice(more: int, turns: int, cost: float | None, *, is_least: bool) -> Sentence:
    count = "1 more trajectory" if more == 1 else "{more} more trajectories"
    said = f"If the gap is as it looks, about {count} would likely settle it"
    said = f"A verdict takes at least {count}" if is_least else said
    price = "whose cost is not known" if cost is None else "about ${cost:,.2f}"
    return Sentence(f"{said}: {{turns:,}} turns, {price}.", more=more, turns=turns, cost=cost or 0)


def _cost_of_a_trajectory(run: StoredRun) -> float | None:
    spent = 0 if run.config.scripted else total([trial.billed_cost for trial in run.trials])
    return None if spent is None else spent / len(run.names)


def _turns_of_a_trajectory(run: StoredRun) -> float:
    config = run.config
    return config.trials * fmean(
        config.turns_in(each) + each.checkpoints * bool(config.set_up.follow_up)
        for each in config.trajectories
    )


def _commands(run: StoredRun, more: int) -> Iterator[str]:
    """The commands that extend a run. Words in capitals are for the reader to fill in."""
    if run.manifest.imported:
        return
    origins = run.manifest.origins.values()
    sources = [*(origin.location for origin in origins), "MORE_TRAJECTORIES"]
    homes = {Path(origin.location).parent for origin in origins}
    if is_mined := len(homes) == 1 and all(origin.has_suite for origin in origins):
        sources, wanted = list(map(str, homes)), str(len(origins) + more)
        yield _line("mine", "REPO", "--out", *sources, "--trajectories", wanted) + _AS_BEFORE
    yield _plan_command(run, is_mined) if run.manifest.plan else _run_command(run, sources)


def _plan_command(arm: StoredRun, is_mined: bool) -> str:
    folder = PlanFolder(arm.folder.path.parents[1])
    file = (started := folder.ledger().started) and started.file
    command = _line("run", "--plan", file or "PLAN.yaml", "--out", str(folder.path))
    edit = "" if is_mined else "add the trajectories to the plan, and "
    return f"{command}  # first {edit}check its budget"


def _run_command(run: StoredRun, sources: Sequence[str]) -> str:
    config, model = run.config, run.config.connection.model
    options = ["--agent", config.agent, *(["--model", model] if model else [])]
    options += ["--trials", str(config.trials), "--out", str(run.folder.path)]
    return _line("run", *sources, *options) + _AS_BEFORE


def _line(*words: str) -> str:
    return printable(shlex.join(["longwatch", *words]))
