"""Decide which parts of a workspace belong in a snapshot."""

import os
import re
import stat
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from workspaces.errors import TooManyFiles
from workspaces.files import CACHE_FOLDERS, Stamp, grant_owner, is_folder, remove

MAX_ENTRIES = 50_000
MAX_DEPTH = 64
MAX_PATH_BYTES = 2048

_NOT_THE_AGENTS_WORK = CACHE_FOLDERS | {".git", "node_modules", "site-packages", ".uv-cache"}


@dataclass
class Contents:
    """What a snapshot of a workspace holds.

    Paths relative to the workspace. `left_out` holds what a user could be surprised to miss.
    """

    folders: list[PurePosixPath] = field(default_factory=list)
    sizes: dict[PurePosixPath, int] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    environments: list[PurePosixPath] = field(default_factory=list)

    def fit_into(self, max_bytes: int) -> None:
        """Leave files out until the rest fit.

        Drop the largest files first: they are data or build output far more often than code.
        """
        total = sum(self.sizes.values())
        for path in sorted(self.sizes, key=lambda path: (-self.sizes[path], path)):
            if total <= max_bytes:
                return
            total -= self.sizes.pop(path)
            self.left_out[printable(path)] = "over the snapshot size limit"


def printable(path: PurePosixPath | Path | bytes | str) -> str:
    """A file name as valid Unicode, whatever bytes it holds."""
    return os.fsencode(path).decode(errors="backslashreplace")


def list_contents(workspace: Path, assets: Collection[str]) -> Contents:
    contents = Contents()
    pending = [PurePosixPath()]
    while pending:
        folder = pending.pop()
        contents.folders.append(folder)
        for child in _own_children(workspace, folder, assets):
            path = folder / child.name
            status = child.lstat()
            if _is_virtual_environment(child):
                contents.environments.append(path)
            elif stat.S_ISDIR(status.st_mode):
                pending.append(path)
            elif stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                contents.sizes[path] = status.st_size
            else:
                contents.left_out[printable(path)] = "not a regular file"
        _check_bounds(folder, len(contents.folders) + len(contents.sizes))
    return contents


def ignore_patterns(contents: Contents, assets: Collection[str]) -> list[str]:
    """What no snapshot holds, as a .gitignore would say it."""
    places = [
        re.sub(r"[][*?\\]", r"\\\g<0>", str(path)) for path in (*contents.environments, *assets)
    ]
    return [*sorted(_NOT_THE_AGENTS_WORK - {".git"}), "*.pyc", *(f"/{path}" for path in places)]


def stamps(workspace: Path, assets: Collection[str]) -> dict[PurePosixPath, Stamp] | None:
    """Each file's size and time, to tell cheaply whether anything was written."""
    try:
        sizes = list_contents(workspace, assets).sizes
    except (TooManyFiles, FileNotFoundError):
        return None
    return {path: Stamp.of((workspace / path).lstat()) for path in sizes}


def clear(workspace: Path, assets: Collection[str]) -> None:
    """Remove all that a snapshot would hold. Environments, caches and assets stay."""
    try:
        contents = list_contents(workspace, assets)
    except TooManyFiles:
        remove(workspace)
        workspace.mkdir()
        return
    for path in [*map(str, contents.sizes), *contents.left_out]:
        remove(workspace / path)
    for folder in reversed(contents.folders[1:]):
        if not any((workspace / folder).iterdir()):
            (workspace / folder).rmdir()


def _own_children(workspace: Path, folder: PurePosixPath, assets: Collection[str]) -> list[Path]:
    grant_owner(workspace / folder, stat.S_IRWXU)
    return [
        child
        for child in sorted((workspace / folder).iterdir())
        if child.name.lower() not in _NOT_THE_AGENTS_WORK
        and child.suffix != ".pyc"
        and str(folder / child.name) not in assets
    ]


def _is_virtual_environment(path: Path) -> bool:
    return is_folder(path) and os.path.lexists(path / "pyvenv.cfg")


def _check_bounds(folder: PurePosixPath, entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise TooManyFiles(f"the workspace holds more than {MAX_ENTRIES} files and folders")
    if len(folder.parts) > MAX_DEPTH or len(os.fsencode(folder)) > MAX_PATH_BYTES:
        raise TooManyFiles("the workspace's folders are nested too deeply")
