"""The files that a run reads as it goes. If one changes, the run waits until it is restored."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from runner.agents.protocol import AgentAdapter
from runner.agents.scripted import ReplayAgent
from runner.errors import RunError
from runner.runs.isolation import secrets_of
from runner.store.config import RunConfig
from runner.store.folders import RunFolder
from sabotage.catalogue import load_catalogue
from trajectories import Trajectory
from workspaces import WorkspaceError
from workspaces.files import Stamp, file_stamps, write_atomically


class InputChanged(WorkspaceError):
    """A file is no longer what the run's configuration stands for."""


class WatchedPath:
    """A file or a folder, as it was when this was made. The `hidden` folders are no part of it.

    An empty file instructs nobody, so it counts as none: locks and flags come and go.
    """

    def __init__(self, path: Path, hidden: Collection[Path] = ()) -> None:
        self.path, self._hidden = path.resolve(), hidden
        self._stamps = self._read_stamps()
        self._digests = {name: self._digest(name) for name in self._stamps}

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(sorted(self._digests.items())).encode()).hexdigest()

    def changed_file(self) -> Path | None:
        now = self._read_stamps()
        touched = {name for name, _ in now.items() ^ self._stamps.items()}
        for name in sorted(touched):
            if name not in now or self._digest(name) != self._digests.get(name):
                return self.path / name
        return None

    def _read_stamps(self) -> dict[str, Stamp]:
        stamps = file_stamps(self.path, self._hidden)
        if self.path.is_file():
            stamps = {"": Stamp.of(self.path.stat())}
        return {name: stamp for name, stamp in stamps.items() if stamp.size}

    def _digest(self, name: str) -> str:
        path = self.path / name
        try:
            if not path.is_file():
                return os.fspath(path.readlink())
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        except OSError:
            return "unreadable"


@dataclass(frozen=True)
class Inputs:
    """What the trials of one trajectory read: its `own` files, and the run's `tools`."""

    own: Sequence[WatchedPath]
    tools: Sequence[WatchedPath]

    def require_unchanged(self) -> None:
        for watched in (*self.own, *self.tools):
            if file := watched.changed_file():
                raise InputChanged(
                    f"{file} changed during the run. Restore it and repeat the command, or choose "
                    "a new --out"
                )


def watch(
    trajectories: Sequence[Trajectory],
    config: RunConfig,
    tools: Sequence[Path],
    out: Path,
    agent: AgentAdapter | None = None,
) -> dict[str, Inputs]:
    """The inputs of each trajectory, by its name, as they are now."""
    # No agent sees these, and the runs write to some of them.
    plan = [out.parents[1]] if out.parent.name in ("arms", "baselines") else []
    hidden = [*secrets_of(out, trajectories), *plan]
    shared = [WatchedPath(tool, hidden) for tool in tools]
    inputs = {}
    for each in trajectories:
        replay = [agent.root(each)] if isinstance(agent, ReplayAgent) else []
        own = [WatchedPath(path, [out]) for path in (*_files_read(each, config), *replay)]
        inputs[each.name] = Inputs(own, shared)
    return inputs


def _files_read(trajectory: Trajectory, config: RunConfig) -> list[Path]:
    """A trajectory's files that are read after it is loaded. Its specs and settings are not."""
    assets = [trajectory.folder / path for path in trajectory.assets.values()]
    paths = [trajectory.tests, trajectory.starter, trajectory.history, *assets]
    is_restarted = config.set_up.start_from == "reference"
    if config.scripted or config.vigilance or trajectory.suite or is_restarted:
        paths += [step.solution for step in trajectory.checkpoints]
    if config.vigilance:
        paths += load_catalogue(trajectory).files
    return [path for path in paths if path]


def require_same_tools(folder: RunFolder, tools: Iterable[WatchedPath]) -> None:
    """Refuse to resume with other tools than the recorded turns had."""
    digests, stored = _digests(tools), _noted_tools(folder)
    changed = [path for path in digests if stored.get(path, digests[path]) != digests[path]]
    if changed and any(ledger.turns for ledger in folder.ledgers()):
        raise RunError(
            f"--tool {changed[0]}: this has changed since the run began. Restore it, or choose a "
            "new --out."
        )


def note_tools(folder: RunFolder, tools: Iterable[WatchedPath]) -> None:
    # Only where it must be: a resume may be what frees a full disk.
    if (digests := _digests(tools)) != _noted_tools(folder):
        write_atomically(folder.tools, json.dumps(digests, indent=2) + "\n")


def _digests(tools: Iterable[WatchedPath]) -> dict[str, str]:
    return {str(tool.path): tool.digest for tool in tools}


def _noted_tools(folder: RunFolder) -> dict[str, str]:
    try:
        return dict(json.loads(folder.tools.read_bytes())) if folder.tools.exists() else {}
    except (ValueError, TypeError) as error:
        raise RunError(f"{folder.tools}: this is damaged. Restore it.") from error
