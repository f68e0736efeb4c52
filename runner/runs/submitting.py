"""Take back the work of a manual agent, grade it, and hand out the next amendment."""

from dataclasses import dataclass
from pathlib import Path

from runner.agents.manual import WORKSPACE, ManualAgent
from runner.errors import RunError
from runner.progress import Progress
from runner.runs.reopening import ReopenRequest, reopen
from runner.runs.run import Run
from runner.runs.unpacking import unpack
from runner.runs.workspace_files import WorkspaceFiles
from runner.store.folders import RunFolder, TrialFolder
from runner.store.ledger import Ledger
from runner.store.plans import PlanFolder
from trajectories import Trajectory
from workspaces.contents import printable
from workspaces.errors import TooManyFiles
from workspaces.files import files_under, scratch_folder
from workspaces.git.snapshots import Snapshots
from workspaces.processes import MIB


@dataclass(frozen=True)
class Submission:
    """Work that is handed in.

    `trial` is NAME, NUMBER or NAME/NUMBER. It may be left out when only one trial waits, and so may
    a plan's `arm`. `unchanged` and `as_is` vouch for work that looks like a slip.
    """

    work: Path | None = None
    trial: str | None = None
    unchanged: bool = False
    as_is: bool = False
    arm: str | None = None


@dataclass(frozen=True)
class _Waiting:
    trajectory: Trajectory
    number: int
    folder: TrialFolder
    ledger: Ledger

    @property
    def checkpoint(self) -> int:
        return self.ledger.next_checkpoint

    @property
    def records(self) -> Path:
        return self.folder.next_turn(self.checkpoint, self.ledger)

    @property
    def name(self) -> str:
        return f"{self.trajectory.name}/{self.number}"

    @property
    def handed_out(self) -> str:
        """The tree of the code that was handed out."""
        before = self.ledger.handed(self.checkpoint)
        assert before is not None
        return before.tree

    @property
    def handoff(self) -> Path:
        return self.folder.handoff(self.ledger)


def run_for(folder: Path, submission: Submission) -> Path:
    """The run that takes some work: the folder itself, or a manual arm of the plan in it."""
    plan = PlanFolder(folder)
    if not plan.has_manifest:
        if submission.arm:
            raise RunError(f"--arm: {folder} holds no plan. Drop the option.")
        return folder
    manual, work = _manual_arms(plan), (submission.work or plan.path).resolve()
    arms = [name for name in manual if work.is_relative_to(plan.arm(name))] or manual
    chosen = [name for name in arms if submission.arm in (None, name)]
    if len(chosen) != 1:
        raise RunError(f"Say whose work this is, with --arm: {', '.join(arms)}.")
    return plan.arm(chosen[0])


def _manual_arms(plan: PlanFolder) -> list[str]:
    agents = {n: RunFolder(plan.arm(n)).manifest().config.agent for n in plan.manifest().terms.arms}
    if manual := [name for name, agent in agents.items() if agent == ManualAgent.name]:
        return manual
    raise RunError(f"{plan.path}: no arm of this plan is manual. Name another folder.")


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
        snapshots = Snapshots(waiting.folder.snapshots)
        WorkspaceFiles.over(
            waiting.handed_out, run.files.workspace, run.config.set_up, waiting.ledger, snapshots
        ).take_out(work)
        if submission.work and not (submission.as_is or submission.unchanged):
            _require_program(work, source, waiting.trajectory.entry_file)
        tree = _tree_of(work, source, waiting, run, scratch)
        if _is_repeated(tree, source, waiting, submission):
            # Nothing changes, so what landed since the work was last handed in stays.
            work = scratch / "unchanged"
            work.mkdir()
            snapshots.export(waiting.handed_out, work)
        progress.expect(1)
        run.run_trial(waiting.trajectory, waiting.number, ManualAgent(work, waiting.records))
        ledger = waiting.folder.ledger()
        is_taken = len(ledger.ends) > len(waiting.ledger.ends)
        return waiting.checkpoint in ledger.grades or (
            is_taken and ledger.awaits_turn(waiting.checkpoint)
        )


def _choose(run: Run, trajectories: list[Trajectory], submission: Submission) -> _Waiting:
    waiting = []
    for trajectory in trajectories:
        for number in range(1, run.config.trials + 1):
            folder = run.folder.trial(trajectory.name, number)
            waiting.append(_Waiting(trajectory, number, folder, folder.ledger()))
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


def _require_program(work: Path, source: Path, entry_file: str) -> None:
    """Refuse work whose program is not where the tests will look. It would score nothing."""
    if (work / entry_file).exists():
        return
    found = [path for path in files_under(work) if path.as_posix().endswith(f"/{entry_file}")]
    hint = f", but there is {printable(found[0].relative_to(work))}" if found else ""
    raise RunError(
        f"{source}: there is no {entry_file} at its top{hint}. Hand in the project's folder alone, "
        "or pass --as-is to have this graded."
    )


def _tree_of(work: Path, source: Path, waiting: _Waiting, run: Run, scratch: Path) -> str:
    try:
        snapshot = Snapshots(scratch / "trial.git").take(
            work,
            parent=None,
            message="",
            max_bytes=run.config.snapshot_limit * MIB,
            assets=waiting.trajectory.unsaved,
        )
    except TooManyFiles as error:
        raise RunError(f"{source}: {error}. Hand in only the project.") from error
    return snapshot.tree


def _is_repeated(tree: str, source: Path, waiting: _Waiting, submission: Submission) -> bool:
    """Whether this is old work that stands for a turn which changed nothing.

    Old work would use up a checkpoint for good, so it is refused unless the user vouches for it.
    """
    if tree == waiting.handed_out:
        was, remedy = f"handed out for checkpoint {waiting.checkpoint}", "--unchanged"
    elif earlier := [n for n, turn in waiting.ledger.turns.items() if turn.tree == tree]:
        was = f"handed in for checkpoint {earlier[-1]}"
        remedy = "--unchanged for a turn that changed nothing, or --as-is for one that went back"
    else:
        return False
    if not (submission.unchanged or submission.as_is):
        raise RunError(
            f"{source}: this is the code that was {was}. Hand in the new work, or pass {remedy}."
        )
    return submission.unchanged
