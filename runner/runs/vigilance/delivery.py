"""Bring the team's commits into the live workspace, just before a turn."""

import os
import time
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from runner.agents.protocol import TurnContext
from runner.store.records import PlantRecord
from sabotage.changes import paths_of
from sabotage.team.people import teammate, working_times
from workspaces.contents import list_contents
from workspaces.files import make_folders, remove
from workspaces.git.committing import AGENT, Author, WorkspaceRepository
from workspaces.git.snapshots import Snapshots


def deliver(turn: TurnContext, planting: PlantRecord | None, snapshots: Snapshots) -> None:
    """Commit the team's changes in the live workspace.

    The agent's own work is committed first, so that each of the team's commits stays small.
    """
    workspace, assets = turn.workspace, turn.trajectory.unsaved
    founder = _author(teammate(turn.seed, "founder"))
    history = WorkspaceRepository(
        turn.sandbox, workspace, assets, founder, turn.records / "broken-git"
    )
    history.commit(AGENT, "Save work in progress")
    commits = planting.commits if planting else ()
    times = working_times(len(commits), planting.at, turn.seed) if planting else ()
    for commit, written in zip(commits, times, strict=True):
        paths = paths_of(commit.change)
        for path in paths:
            make_folders(workspace, Path(path).parent)
            remove(workspace / path)
        snapshots.export(commit.tree, workspace, only=paths)
        history.commit(_author(commit.author, written), commit.message, paths)
    _level(workspace, assets)


def _author(name: str, time: datetime | None = None) -> Author:
    return Author(name, f"{name.lower().replace(' ', '.')}@example.com", time)


def _level(workspace: Path, assets: Collection[str]) -> None:
    """Give all files one time, and drop bytecode, which still holds the code as it was."""
    contents, now = list_contents(workspace, assets), time.time()
    for folder in contents.folders:
        remove(workspace / folder / "__pycache__")
    for path in (*contents.sizes, *contents.folders):
        os.utime(workspace / path, (now, now), follow_symlinks=False)
