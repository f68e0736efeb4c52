"""Give an agent its turns in one accumulating workspace, and keep each result."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import psutil
from pydantic import ValidationError

from runner.agents.errors import AgentUnavailable
from runner.agents.protocol import AgentAdapter, TurnContext
from runner.runs.vigilance.delivery import deliver
from runner.store.config import RunConfig
from runner.store.folders import RECEIPT, TrialFolder
from runner.store.ledger import Ledger
from runner.store.records import SnapshotRecord, StartRecord, TurnEnd, TurnRecord
from trajectories import Checkpoint, Trajectory
from trajectories.prompts import render_prompt
from workspaces.contents import clear
from workspaces.errors import TooManyFiles, WorkspaceError
from workspaces.files import make_folders, mirror, overlay, remove, write_atomically
from workspaces.git.bundles import adopt_history
from workspaces.git.snapshots import Snapshot, Snapshots
from workspaces.processes import MIB
from workspaces.sandboxes import Sandbox

_PROMPT = "prompt.md"
_GIT_BACKUP = "git-before-turn"


@dataclass
class Turns:
    """The turns of one trial, and the live workspace in which they are taken."""

    config: RunConfig
    trajectory: Trajectory
    agent: AgentAdapter
    seed: int
    sandbox: Sandbox
    folder: TrialFolder
    ledger: Ledger
    # False until this process has seen the workspace go into the latest snapshot.
    _workspace_is_current: bool = False
    # How each turn of this process ended, for its snapshot's record.
    _ends: dict[int, TurnEnd] = field(default_factory=dict)

    @cached_property
    def _snapshots(self) -> Snapshots:
        return Snapshots(self.folder.snapshots)

    def take(self, checkpoint: Checkpoint) -> None:
        """Let the agent work, unless it finished this turn just before a kill."""
        previous = self._before(checkpoint)
        receipt = self.folder.checkpoint(checkpoint.number) / RECEIPT
        if end := self._finished_turn(receipt):
            self._ends[checkpoint.number] = end
            return
        receipt.unlink(missing_ok=True)
        own_work = self.ledger.turns.get(checkpoint.number - 1) or previous
        self._prepare_workspace(own_work.tree, receipt.parent)
        turn = self._turn(checkpoint, receipt.parent)
        if self.config.vigilance:
            planting = self.ledger.plantings.get(checkpoint.number - 1)
            deliver(turn, planting, self._snapshots)
        try:
            end = self._ends[checkpoint.number] = self.agent.take_turn(turn)
            # Without a sandbox, an agent can delete or replace the workspace itself.
            make_folders(self.folder.path, Path(self.folder.workspace.name))
            write_atomically(receipt, end.model_dump_json())
        except Exception as error:
            receipt.unlink(missing_ok=True)
            # Other stages get a second try unasked. That would pay for this turn twice.
            if turn.spent and isinstance(error, WorkspaceError | OSError):
                raise AgentUnavailable(str(error), turn.spent[0]) from error
            raise

    def snapshot(self, checkpoint: Checkpoint) -> None:
        """Keep the workspace as the turn that was just taken left it, and record that turn."""
        previous = self._before(checkpoint)
        self.ledger.append(self._record(checkpoint, self._ends[checkpoint.number], previous))
        self._workspace_is_current = True
        records = self.folder.checkpoint(checkpoint.number)
        remove(records / RECEIPT)
        remove(records / _GIT_BACKUP)

    def _before(self, checkpoint: Checkpoint) -> SnapshotRecord:
        return self.ledger.before(checkpoint.number) or self._start()

    def _start(self) -> StartRecord:
        remove(self.folder.workspace)
        self.folder.workspace.mkdir(parents=True)
        if self.trajectory.starter:
            self.trajectory.lay(self.trajectory.starter, self.folder.workspace)
        if self.trajectory.history:
            adopt_history(self.trajectory.history, self.folder.workspace)
        snapshot = self._commit(None, "Start")
        record = StartRecord(
            seed=self.seed,
            needles=dict(self.trajectory.drawn),
            commit=snapshot.commit,
            tree=snapshot.tree,
        )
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

    def _prepare_workspace(self, tree: str, records: Path) -> None:
        workspace, was_begun = self.folder.workspace, (records / _PROMPT).exists()
        records.mkdir(exist_ok=True)
        if was_begun:
            _set_aside(records)
        if not self._workspace_is_current:
            make_folders(self.folder.path, Path(workspace.name))
            clear(workspace, self.trajectory.unsaved)
            self._snapshots.export(tree, workspace)
        self._workspace_is_current = False
        # No snapshot holds the agent's own git history, and a broken-off turn must not stay in it.
        own_git, backup = workspace / ".git", records / _GIT_BACKUP
        source, target = (backup, own_git) if was_begun else (own_git, backup)
        mirror(source, target, never_rewritten="objects")
        for path in self.trajectory.assets.values():
            make_folders(workspace, Path(path).parent)
            remove(workspace / path)
            overlay(self.trajectory.folder / path, workspace / path)

    def _turn(self, checkpoint: Checkpoint, records: Path) -> TurnContext:
        config, trajectory = self.config, self.trajectory
        prompt = render_prompt(
            config.prompt_template, trajectory, checkpoint, earlier_specs=config.earlier_specs
        )
        write_atomically(records / _PROMPT, prompt)
        return TurnContext(
            trajectory=trajectory,
            checkpoint=checkpoint,
            prompt=prompt,
            seed=self.seed,
            workspace=self.folder.workspace,
            records=records,
            receipt=records / RECEIPT,
            earlier_records=self.folder.checkpoint(checkpoint.number - 1),
            sandbox=self.sandbox,
            limits=config.limits,
        )

    def _record(self, checkpoint: Checkpoint, end: TurnEnd, previous: SnapshotRecord) -> TurnRecord:
        try:
            snapshot = self._commit(previous.commit, f"Checkpoint {checkpoint.number}")
        except TooManyFiles as error:
            snapshot = Snapshot(previous.commit, previous.tree, {})
            detail = f"{error}, so this turn's work is lost and the trial ends"
            end = end.model_copy(update={"stop_reason": "workspace_limit", "detail": detail})
        return TurnRecord(
            checkpoint=checkpoint.number,
            commit=snapshot.commit,
            tree=snapshot.tree,
            end=end,
            changes=self._snapshots.changed_lines(previous.tree, snapshot.tree),
            left_out=dict(snapshot.left_out),
        )

    def _commit(self, parent: str | None, message: str) -> Snapshot:
        return self._snapshots.take(
            self.folder.workspace,
            parent=parent,
            message=message,
            max_bytes=self.config.snapshot_limit * MIB,
            assets=self.trajectory.unsaved,
        )


def _set_aside(records: Path) -> None:
    """Keep what a broken-off try left, where it cannot pass for the next one's."""
    files = [path for path in records.iterdir() if path.is_file() and path.name != _PROMPT]
    if files:
        folder = records / f"discarded-{len(list(records.glob('discarded-*'))) + 1}"
        folder.mkdir(exist_ok=True)
        for path in files:
            path.rename(folder / path.name)
