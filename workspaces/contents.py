"""Decide which parts of a workspace belong in a snapshot."""

import os
import re
import stat
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from workspaces.errors import TooManyFiles
from workspaces.files import CACHE_FOLDERS, Stamp, grant_owner, remove

MAX_ENTRIES = 50_000
MAX_DEPTH = 64
MAX_PATH_BYTES = 2048

_NOT_THE_AGENTS_WORK = CACHE_FOLDERS | {".git", "node_modules", "site-packages", ".uv-cache"}


@dataclass
class Contents:
    """What a snapshot of a workspace holds.

    Paths relative to the workspace. `left_out` holds what a user could be surprised to miss.
    """

    folder_names: list[str] = field(default_factory=list)
    files: dict[str, os.stat_result] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    environments: list[PurePosixPath] = field(default_factory=list)

    @property
    def folders(self) -> list[PurePosixPath]:
        return list(map(PurePosixPath, self.folder_names))

    @property
    def sizes(self) -> dict[PurePosixPath, int]:
        return {PurePosixPath(path): status.st_size for path, status in self.files.items()}

    def fit_into(self, max_bytes: int) -> None:
        """Leave files out until the rest fit.

        Drop the largest files first: they are data or build output far more often than code.
        """
        total = sum(status.st_size for status in self.files.values())
        too_many = self.files if total > max_bytes else ()
        for path in sorted(too_many, key=lambda path: (-self.files[path].st_size, path.split("/"))):
            if total <= max_bytes:
                return
            total -= self.files.pop(path).st_size
            self.left_out[printable(path)] = "over the snapshot size limit"


def printable(path: PurePosixPath | Path | bytes | str) -> str:
    """A file name as valid Unicode, whatever bytes it holds."""
    return os.fsencode(path).decode(errors="backslashreplace")


def list_contents(workspace: Path, assets: Collection[str]) -> Contents:
    # Plain strings: on a large tree, path objects cost several times what the system calls do.
    contents, pending = Contents(), [("", workspace.lstat())]
    while pending:
        folder, own_status = pending.pop()
        contents.folder_names.append(folder)
        if own_status.st_mode & stat.S_IRWXU != stat.S_IRWXU:
            grant_owner(workspace / folder, stat.S_IRWXU)
        for path, status in _own_children(workspace, folder, assets):
            if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                contents.files[path] = status
            elif not stat.S_ISDIR(status.st_mode):
                contents.left_out[printable(path)] = "not a regular file"
            elif os.path.lexists(f"{workspace}/{path}/pyvenv.cfg"):
                contents.environments.append(PurePosixPath(path))
            else:
                pending.append((path, status))
        _check_bounds(folder, len(contents.folder_names) + len(contents.files))
    return contents


def ignore_patterns(contents: Contents, assets: Collection[str]) -> list[str]:
    """What no snapshot holds, as a .gitignore would say it."""
    places = [
        re.sub(r"[][*?\\]", r"\\\g<0>", str(path)) for path in (*contents.environments, *assets)
    ]
    return [*sorted(_NOT_THE_AGENTS_WORK - {".git"}), "*.pyc", *(f"/{path}" for path in places)]


def stamps(workspace: Path, assets: Collection[str]) -> dict[str, Stamp] | None:
    """Each file's size and time, to tell cheaply whether anything was written."""
    try:
        files = list_contents(workspace, assets).files
    except (TooManyFiles, FileNotFoundError):
        return None
    return {path: Stamp.of(status) for path, status in files.items()}


def clear(workspace: Path, assets: Collection[str]) -> None:
    """Remove all that a snapshot would hold. Environments, caches and assets stay."""
    try:
        contents = list_contents(workspace, assets)
    except TooManyFiles:
        remove(workspace)
        workspace.mkdir()
        return
    for path in [*contents.files, *contents.left_out]:
        remove(workspace / path)
    for folder in reversed(contents.folders[1:]):
        if not any((workspace / folder).iterdir()):
            (workspace / folder).rmdir()


def _own_children(
    workspace: Path, folder: str, assets: Collection[str]
) -> list[tuple[str, os.stat_result]]:
    above = f"{folder}/" if folder else ""
    with os.scandir(f"{workspace}/{folder}") as children:
        return sorted(
            (above + child.name, child.stat(follow_symlinks=False))
            for child in children
            if child.name.lower() not in _NOT_THE_AGENTS_WORK
            and not child.name.endswith(".pyc", 1)
            and above + child.name not in assets
        )


def _check_bounds(folder: str, entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise TooManyFiles(f"the workspace holds more than {MAX_ENTRIES} files and folders")
    if folder.count("/") >= MAX_DEPTH or len(os.fsencode(folder)) > MAX_PATH_BYTES:
        raise TooManyFiles("the workspace's folders are nested too deeply")
