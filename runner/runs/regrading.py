"""Grade and measure a run's snapshots again. No agent runs, and earlier results stay."""

from contextlib import closing
from dataclasses import replace
from functools import partial

from runner.pool import Pool
from runner.progress import Progress
from runner.runs.reopening import ReopenRequest, reopen
from runner.runs.resources import SharedResources
from trajectories import Trajectory


def regrade(request: ReopenRequest, jobs: int, progress: Progress) -> bool:
    """Regrade a stored run. False if anything could not be measured."""
    run, trajectories = reopen(request, progress)
    run = replace(run, resources=SharedResources(jobs))
    is_imported = run.folder.manifest().imported is not None
    for trajectory in filter(run.has_changed, () if is_imported else trajectories):
        progress.warn(f"{trajectory.name} has changed since the run. Grading with today's tests.")
    executor, results = Pool(jobs, run.sandbox.cancel), []

    def regrade_trial(trajectory: Trajectory, number: int) -> None:
        trial = run.trial(trajectory, number)
        progress.expect(len(trial.ledger.turns))
        with run.resources.cores(at_least=1, at_most=1), closing(trial.evaluation.checkouts):
            results.append(trial.regrade())

    with run.folder.writing():
        executor.run([partial(run.check_tests, each) for each in trajectories])
        numbers = range(1, run.config.trials + 1)
        executor.run([partial(regrade_trial, each, n) for each in trajectories for n in numbers])
    return all(results)
