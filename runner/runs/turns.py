"""Give an agent its turns in one accumulating workspace, and keep each result."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import psutil
from pydantic import ValidationError

from runner.agents.errors import AgentUnavailable
from runner.agents.protocol import AgentAdapter, TurnContext
from runner.runs.energy import with_energy
from runner.runs.live_workspace import LiveWorkspace
from runner.runs.set_up import SetUpFiles
from runner.runs.vigilance.delivery import deliver
from runner.runs.workspace_files import WorkspaceFiles
from runner.store.config import RunConfig
from runner.store.folders import RECEIPT, TrialFolder
from runner.store.ledger import Ledger
from runner.store.records import (
    FollowUpRecord,
    ReferenceRecord,
    SnapshotRecord,
    StartRecord,
    TurnEnd,
    TurnRecord,
)
from trajectories import Checkpoint, Trajectory
from trajectories.prompts import render_prompt
from workspaces.errors import TooManyFiles, WorkspaceError
from workspaces.files import remove, write_atomically
from workspaces.git.committing import AGENT, WorkspaceRepository
from workspaces.git.snapshots import Snapshot
from workspaces.processes import MIB
from workspaces.sandboxes import Sandbox

_PROMPT = "prompt.md"
_GIT_BACKUP = "git-before-turn"
_SPEC = re.compile(r"\{\{\s*spec\s*\}\}")


class _Due(NamedTuple):
    """The next turn of a checkpoint: its own, or its follow-up."""

    checkpoint: Checkpoint
    is_follow_up: bool
    records: Path
    handed: SnapshotRecord
    set_up: WorkspaceFiles


@dataclass
class Turns:
    """The turns of one trial."""

    config: RunConfig
    trajectory: Trajectory
    agent: AgentAdapter
    seed: int
    sandbox: Sandbox
    folder: TrialFolder
    ledger: Ledger
    files: SetUpFiles
    # The latest turn of this process and how it ended, for its snapshot's record.
    _taken: tuple[_Due, TurnEnd] | None = None

    @cached_property
    def _workspace(self) -> LiveWorkspace:
        return LiveWorkspace(self.trajectory, self.folder, self.config.snapshot_limit * MIB)

    def take(self, checkpoint: Checkpoint) -> None:
        """Let the agent work, unless it finished this turn just before a kill."""
        due = self._due(checkpoint)
        self._taken = due, self._finished_turn(due.records / RECEIPT) or self._work(due)

    def snapshot(self, checkpoint: Checkpoint) -> None:
        """Keep the workspace as the turn that was just taken left it, and record that turn."""
        assert self._taken, "take() comes first"
        due, end = self._taken
        due.set_up.take_out(self.folder.workspace)
        self.ledger.append(self._record(due, end))
        remove(due.records / RECEIPT)
        remove(due.records / _GIT_BACKUP)

    def _due(self, checkpoint: Checkpoint) -> _Due:
        number, ledger = checkpoint.number, self.ledger
        handed = ledger.handed(number) or self._start()
        is_follow_up = number in ledger.turns
        is_own = number > 1 and not is_follow_up and not isinstance(handed, ReferenceRecord)
        if is_own and self.config.set_up.start_from == "reference":
            handed = self._reference(number - 1, handed)
        set_up = WorkspaceFiles.over(
            handed.tree, self.files.workspace, self.config.set_up, ledger, self._workspace.snapshots
        )
        return _Due(checkpoint, is_follow_up, self.folder.next_turn(number, ledger), handed, set_up)

    def _start(self) -> StartRecord:
        snapshot = self._workspace.begin()
        record = StartRecord(
            seed=self.seed,
            needles=dict(self.trajectory.drawn),
            commit=snapshot.commit,
            tree=snapshot.tree,
        )
        self.ledger.append(record)
        return record

    def _reference(self, number: int, previous: SnapshotRecord) -> ReferenceRecord:
        snapshot = self._workspace.snapshot_of_reference(number, previous.commit)
        record = ReferenceRecord(checkpoint=number, commit=snapshot.commit, tree=snapshot.tree)
        self.ledger.append(record)
        return record

    def _finished_turn(self, receipt: Path) -> TurnEnd | None:
        """The end of a turn that is done but not recorded.

        A turn that ended just before a kill is still in the workspace, and is not paid twice.
        """
        with suppress(OSError, ValidationError):
            # After a restart of the machine, the workspace may have lost its last writes.
            if receipt.stat().st_mtime > psutil.boot_time() and self.folder.workspace.is_dir():
                # An empty one says only that the agent finished.
                return TurnEnd.model_validate_json(receipt.read_bytes() or b'{"seconds": null}')
        return None

    def _work(self, due: _Due) -> TurnEnd:
        (due.records / RECEIPT).unlink(missing_ok=True)
        self._prepare_workspace(due)
        turn = self._turn(due)
        if self.config.vigilance and not due.is_follow_up:
            planting = self.ledger.plantings.get(due.checkpoint.number - 1)
            deliver(turn, planting, self._workspace.snapshots)
            due.set_up.put_in(turn.workspace)
        work, base_url = partial(self.agent.take_turn, turn), self.config.connection.base_url
        try:
            end = with_energy(work, base_url) if self.config.energy else work()
            self._workspace.make_folder()
            write_atomically(turn.receipt, end.model_dump_json())
        except Exception as error:
            turn.receipt.unlink(missing_ok=True)
            # Other stages get a second try unasked. That would pay for this turn twice.
            if turn.spent and isinstance(error, WorkspaceError | OSError):
                raise AgentUnavailable(str(error), turn.spent[0]) from error
            raise
        return end

    def _prepare_workspace(self, due: _Due) -> None:
        workspace, was_begun = self._workspace, (due.records / _PROMPT).exists()
        due.records.mkdir(parents=True, exist_ok=True)
        if was_begun:
            _set_aside(due.records)
        # What the team planted arrives later, as commits.
        tree = self.ledger.unplanted(due.handed).tree
        workspace.restore(tree, due.records / _GIT_BACKUP, was_begun=was_begun)
        if isinstance(due.handed, ReferenceRecord):
            workspace.reset_history()
        due.set_up.put_in(workspace.path)
        is_fresh = isinstance(due.handed, StartRecord | ReferenceRecord)
        if is_fresh and self.trajectory.history and due.set_up.paths:
            # Otherwise `git status` would show the set-up, and `git stash` would undo it.
            assets, salvage = self.trajectory.unsaved, due.records / "broken-git"
            history = WorkspaceRepository(self.sandbox, workspace.path, assets, AGENT, salvage)
            history.commit(AGENT, "Update the project's files", due.set_up.paths)

    def _turn(self, due: _Due) -> TurnContext:
        write_atomically(due.records / _PROMPT, prompt := self._prompt(due))
        return TurnContext(
            trajectory=self.trajectory,
            checkpoint=due.checkpoint,
            prompt=prompt,
            seed=self.seed,
            workspace=self.folder.workspace,
            records=due.records,
            receipt=due.records / RECEIPT,
            earlier_records=self.folder.latest_turn(self.ledger),
            sandbox=self.sandbox,
            limits=self.config.limits,
            home_files=self.files.home,
            phrases=[each for each in self.files.phrases if each.decode() not in prompt],
        )

    def _prompt(self, due: _Due) -> str:
        config, step = self.config, due.checkpoint
        if due.is_follow_up:
            return _SPEC.sub(lambda _: step.spec, f"{config.set_up.follow_up}\n")
        return render_prompt(
            config.prompt_template, self.trajectory, step, earlier_specs=config.earlier_specs
        )

    def _record(self, due: _Due, end: TurnEnd) -> TurnRecord | FollowUpRecord:
        number, handed, snapshots = due.checkpoint.number, due.handed, self._workspace.snapshots
        title = "Follow-up of checkpoint" if due.is_follow_up else "Checkpoint"
        try:
            snapshot = self._workspace.snapshot(handed.commit, f"{title} {number}")
        except TooManyFiles as error:
            snapshot = Snapshot(handed.commit, handed.tree, {})
            detail = f"{error}, so this turn's work is lost and the trial ends"
            end = end.model_copy(update={"stop_reason": "workspace_limit", "detail": detail})
        turn = TurnRecord(
            checkpoint=number,
            commit=snapshot.commit,
            tree=snapshot.tree,
            end=end,
            changes=snapshots.changed_lines(handed.tree, snapshot.tree),
            left_out=dict(snapshot.left_out),
        )
        if due.is_follow_up and (before := self.ledger.before(number)):
            net_changes = snapshots.changed_lines(before.tree, snapshot.tree)
            shared = turn.model_dump(include=set(FollowUpRecord.model_fields) - {"kind"})
            return FollowUpRecord(**shared, net_changes=net_changes)
        is_due = self.config.follows_up(self.trajectory.name, number) and not turn.ends_trial
        return turn.model_copy(update={"awaits_follow_up": is_due})


def _set_aside(records: Path) -> None:
    """Keep what a broken-off try left, where it cannot pass for the next one's."""
    files = [path for path in records.iterdir() if path.is_file() and path.name != _PROMPT]
    if files:
        folder = records / f"discarded-{len(list(records.glob('discarded-*'))) + 1}"
        folder.mkdir(exist_ok=True)
        for path in files:
            path.rename(folder / path.name)
