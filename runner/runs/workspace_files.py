"""Put a set-up into the workspace for one turn, and take it out before the snapshot."""

import os
import stat
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

from runner.store.config import SetUpConfig
from runner.store.ledger import Ledger
from workspaces.contents import printable
from workspaces.files import grant_owner, has_no_link, make_folders, remove
from workspaces.git.snapshots import Entry, Snapshots
from workspaces.layers import Layer, holds, lay

_INSTRUCTIONS = GitIgnoreSpec.from_lines(
    [
        *("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"),
        *(".agents", ".claude", ".codex", ".cursor", ".gemini", ".opencode"),
        *(".clinerules", ".cursorrules", ".windsurfrules", ".mcp.json"),
        *("opencode.json", "opencode.jsonc"),
        *("/.github/copilot-instructions.md", "/.github/instructions"),
    ]
)


def is_instruction_file(path: str) -> bool:
    """Whether a repository keeps this file to instruct or to configure agents."""
    return _INSTRUCTIONS.match_file(path)


@dataclass(frozen=True)
class WorkspaceFiles:
    """What a set-up changes in the workspace: files that are `laid`, and others `hidden`.

    `handed` is the snapshot that the turn starts from. A file that the agent changes becomes its
    own work: it stays, and is not laid or hidden again.
    """

    laid: Layer
    hidden: list[str]
    handed: dict[str, Entry]
    snapshots: Snapshots

    @classmethod
    def over(
        cls, tree: str, layer: Layer, config: SetUpConfig, ledger: Ledger, snapshots: Snapshots
    ) -> "WorkspaceFiles":
        handed = snapshots.entries(tree) if layer or config.remove_instructions else {}
        own = _own_work(handed, ledger)
        unwanted = _instruction_files(handed) if config.remove_instructions else set()
        return cls(
            laid={name: file for name, file in layer.items() if name not in own},
            hidden=sorted(unwanted - own - layer.keys()),
            handed=handed,
            snapshots=snapshots,
        )

    @property
    def paths(self) -> list[str]:
        return [*self.hidden, *self.laid]

    def put_in(self, workspace: Path) -> None:
        for name in self.hidden:
            make_folders(workspace, Path(name).parent)
            _remove_with_empty_folders(workspace, name)
        lay(self.laid, workspace)

    def take_out(self, workspace: Path) -> None:
        """Undo `put_in`. Doing that twice, as after a kill, does no harm."""
        paths = set(self.paths)
        above = {folder for name in paths for folder in _folders_of(name)}
        for folder in (workspace.resolve() / name for name in ("", *sorted(above))):
            if has_no_link(folder) and folder.is_dir():
                grant_owner(folder, stat.S_IRWXU)
        for name, file in self.laid.items():
            if holds(workspace, name, file):
                _remove_with_empty_folders(workspace, name)
        self._put_back(workspace, paths, above)

    def _put_back(self, workspace: Path, paths: set[str], above: set[str]) -> None:
        """Write the snapshot's files that lay at, in or above the paths, where nothing is now."""
        covered = {n for n in self.handed if n in above or paths & {n, *_folders_of(n)}}
        lost = {name for name in covered if not os.path.lexists(workspace / name)}
        lost |= {folder for name in lost for folder in _folders_of(name)}
        if lost:
            self.snapshots.write({n: e for n, e in self.handed.items() if n in lost}, workspace)


def _own_work(handed: Collection[str], ledger: Ledger) -> set[str]:
    """The files of a snapshot that the agent has changed, since it last got the reference's."""
    since = max(ledger.references, default=0)
    changed = {name for n, turn in ledger.turns.items() if n > since for name in turn.changes}
    return {name for name in handed if printable(name) in changed}


def _instruction_files(entries: Mapping[str, Entry]) -> set[str]:
    return {n for n, entry in entries.items() if not entry.is_folder and is_instruction_file(n)}


def _folders_of(name: str) -> list[str]:
    return list(map(str, PurePosixPath(name).parents[:-1]))


def _remove_with_empty_folders(workspace: Path, name: str) -> None:
    remove(workspace / name)
    with suppress(OSError):
        for folder in _folders_of(name):
            (workspace / folder).rmdir()
