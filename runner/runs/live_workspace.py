"""The folder in which an agent works, and the snapshots that are taken of it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from runner.store.folders import TrialFolder
from trajectories import Trajectory
from trajectories.solutions import lay_out_solution
from workspaces.contents import clear
from workspaces.files import make_folders, mirror, overlay, remove, scratch_folder
from workspaces.git.bundles import adopt_history
from workspaces.git.snapshots import Snapshot, Snapshots


@dataclass
class LiveWorkspace:
    """One trial's workspace. A snapshot holds at most `max_bytes`."""

    trajectory: Trajectory
    folder: TrialFolder
    max_bytes: int
    # The snapshot that this process has last seen the workspace go into.
    _tree: str | None = None

    @property
    def path(self) -> Path:
        return self.folder.workspace

    @cached_property
    def snapshots(self) -> Snapshots:
        return Snapshots(self.folder.snapshots)

    def begin(self) -> Snapshot:
        remove(self.path)
        self.path.mkdir(parents=True)
        if self.trajectory.starter:
            self.trajectory.lay(self.trajectory.starter, self.path)
        self.reset_history()
        return self._take(self.path, None, "Start")

    def reset_history(self) -> None:
        """Leave only the git history that the trajectory came with, if any."""
        remove(self.path / ".git")
        if self.trajectory.history:
            adopt_history(self.trajectory.history, self.path)

    def restore(self, tree: str, git_backup: Path, *, was_begun: bool) -> None:
        """Make it a snapshot, with the assets, for a turn. One that `was_begun` is undone."""
        if self._tree != tree:
            self.make_folder()
            clear(self.path, self.trajectory.unsaved)
            self.snapshots.export(tree, self.path)
        self._tree = None
        # No snapshot holds the agent's own git history, and a broken-off turn must not stay in it.
        own_git = self.path / ".git"
        source, target = (git_backup, own_git) if was_begun else (own_git, git_backup)
        mirror(source, target, never_rewritten="objects")
        for path in self.trajectory.assets.values():
            make_folders(self.path, Path(path).parent)
            remove(self.path / path)
            overlay(self.trajectory.folder / path, self.path / path)

    def make_folder(self) -> None:
        """Without a sandbox, an agent can delete or replace the workspace itself."""
        make_folders(self.folder.path, Path(self.path.name))

    def snapshot(self, parent: str, message: str) -> Snapshot:
        snapshot = self._take(self.path, parent, message)
        self._tree = snapshot.tree
        return snapshot

    def snapshot_of_reference(self, number: int, parent: str) -> Snapshot:
        """A snapshot of the reference after a checkpoint. The workspace stays as it is."""
        with scratch_folder() as code:
            lay_out_solution(self.trajectory, number, code)
            return self._take(code, parent, f"The reference at checkpoint {number}")

    def _take(self, code: Path, parent: str | None, message: str) -> Snapshot:
        return self.snapshots.take(
            code,
            parent=parent,
            message=message,
            max_bytes=self.max_bytes,
            assets=self.trajectory.unsaved,
        )
