"""Take back the work of a manual agent, grade it, and hand out the next amendment."""

from dataclasses import dataclass
from pathlib import Path

from runner.agents.manual import WORKSPACE, ManualAgent, handoff_folder
from runner.errors import RunError
from runner.progress import Progress
from runner.runs.reopening import ReopenRequest, reopen
from runner.runs.run import Run
from runner.runs.unpacking import unpack
from runner.store.folders import TrialFolder
from trajectories import Trajectory
from workspaces.errors import TooManyFiles
from workspaces.files import scratch_folder
from workspaces.git.snapshots import Snapshots
from workspaces.processes import MIB


@dataclass(frozen=True)
class Submission:
    """Work that is handed in.

    `trial` is NAME, NUMBER or NAME/NUMBER. It may be left out when only one trial waits.
    """

    work: Path | None = None
    trial: str | None = None
    unchanged: bool = False


@dataclass(frozen=True)
class _Waiting:
    trajectory: Trajectory
    number: int
    checkpoint: int
    folder: TrialFolder

    @property
    def name(self) -> str:
        return f"{self.trajectory.name}/{self.number}"

    @property
    def handoff(self) -> Path:
        return handoff_folder(self.folder.checkpoint(self.checkpoint))


def submit(request: ReopenRequest, submission: Submission, progress: Progress) -> bool:
    """Grade the work that is handed in. False if the work could not be graded."""
    run, trajectories = reopen(request, progress)
    if run.config.agent != ManualAgent.name:
        raise RunError(f"{run.folder.path}: this run's agent is not manual. Name another run.")
    for trajectory in filter(run.has_changed, trajectories):
        raise RunError(f"{trajectory.folder}: this has changed since the run began. Restore it.")
    with run.folder.writing(), scratch_folder() as scratch:
        waiting = _choose(run, trajectories, submission)
        source = submission.work or waiting.handoff / WORKSPACE
        # A zip may hold an environment too, which no snapshot keeps.
        room = max(4 * run.config.snapshot_limit, 1024) * MIB
        work = unpack(source, scratch / "work", waiting.trajectory.entry_file, room)
        _check(work, source, waiting, run, submission, scratch)
        progress.expect(1)
        run.run_trial(waiting.trajectory, waiting.number, ManualAgent(work, waiting.checkpoint))
        return waiting.checkpoint in waiting.folder.ledger().grades


def _choose(run: Run, trajectories: list[Trajectory], submission: Submission) -> _Waiting:
    waiting = []
    for trajectory in trajectories:
        for number in range(1, run.config.trials + 1):
            folder = run.folder.trial(trajectory.name, number)
            waiting.append(_Waiting(trajectory, number, len(folder.ledger().turns) + 1, folder))
    waiting = [each for each in waiting if each.handoff.exists()]
    if not waiting:
        raise RunError(f"{run.folder.path}: no trial waits for work. See `longwatch report`.")
    chosen = [each for each in waiting if _is_meant(each, submission)]
    if len(chosen) != 1:
        raise RunError(
            f"Say which trial this is, with --trial: {', '.join(each.name for each in waiting)}."
        )
    return chosen[0]


def _is_meant(waiting: _Waiting, submission: Submission) -> bool:
    if submission.trial is not None:
        return submission.trial in (waiting.name, waiting.trajectory.name, str(waiting.number))
    work, trials = submission.work and submission.work.resolve(), waiting.folder.path.parents[1]
    return not (work and work.is_relative_to(trials)) or work.is_relative_to(waiting.folder.path)


def _check(
    work: Path, source: Path, waiting: _Waiting, run: Run, submission: Submission, scratch: Path
) -> None:
    """Refuse work that is too large, or unchanged.

    The same work handed in twice would use up a checkpoint, for good.
    """
    try:
        snapshot = Snapshots(scratch / "trial.git").take(
            work,
            parent=None,
            message="",
            max_bytes=run.config.snapshot_limit * MIB,
            assets=waiting.trajectory.assets.values(),
        )
    except TooManyFiles as error:
        raise RunError(f"{source}: {error}. Hand in only the project.") from error
    before = waiting.folder.ledger().before(waiting.checkpoint)
    if before and before.tree == snapshot.tree and not submission.unchanged:
        raise RunError(
            f"{source}: this is the code that was handed out for checkpoint {waiting.checkpoint}. "
            "Hand in the new work, or pass --unchanged to have it graded as it is."
        )
