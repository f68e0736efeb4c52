"""A layer: a small folder that is held in memory, to be laid over other folders as it is."""

import hashlib
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workspaces.errors import WorkspaceError
from workspaces.files import CACHE_FOLDERS, has_no_link, make_folders, remove
from workspaces.processes import MIB

MOST_FILES, MOST_BYTES = 10_000, 64 * MIB


class LayerFile(NamedTuple):
    """A file's content and permissions, or, with no `mode`, where a link leads."""

    content: bytes
    mode: int | None

    @property
    def digest(self) -> str:
        """A hash. Only the owner's permissions count, since the rest follow each user's umask."""
        mode = None if self.mode is None else self.mode & stat.S_IRWXU
        return hashlib.sha256(f"{mode}\0".encode() + self.content).hexdigest()


# By relative path.
Layer = Mapping[str, LayerFile]


def read_layer(folder: Path) -> Layer:
    """A folder's files and links, without caches or .git. Raises WorkspaceError or OSError."""
    root, layer, size = folder.resolve(), dict[str, LayerFile](), 0
    for path in _paths(root):
        size += path.lstat().st_size
        if size > MOST_BYTES or len(layer) == MOST_FILES:
            raise WorkspaceError(
                f"this is over the limit of {MOST_FILES:,} files or {MOST_BYTES // MIB} MiB"
            )
        layer[path.relative_to(root).as_posix()] = _read(path, root)
    return dict(sorted(layer.items()))


def _paths(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name in (*CACHE_FOLDERS, ".git"):
            continue
        if path.is_symlink() or path.is_file():
            yield path
        elif path.is_dir():
            yield from _paths(path)


def _read(path: Path, root: Path) -> LayerFile:
    if not path.is_symlink():
        return LayerFile(path.read_bytes(), path.stat().st_mode & 0o777)
    target = Path(os.path.realpath(path))
    if not target.is_relative_to(root):
        raise WorkspaceError(f"the link {path.relative_to(root)} leads out of the folder")
    # An absolute link would lead back to the original.
    return LayerFile(os.fsencode(os.path.relpath(target, path.parent)), None)


def lay(layer: Layer, target: Path) -> None:
    """Write the files that `target` does not hold as they are. No link is followed."""
    for name, file in layer.items():
        if holds(target, name, file):
            continue
        make_folders(target, Path(name).parent)
        remove(target / name)
        if file.mode is None:
            (target / name).symlink_to(os.fsdecode(file.content))
        else:
            (target / name).write_bytes(file.content)
            (target / name).chmod(file.mode)


def holds(target: Path, name: str, file: LayerFile) -> bool:
    """Whether a folder has this file with this content, and with no link on the way to it."""
    path = target.resolve() / name
    with suppress(OSError):
        if has_no_link(path.parent):
            if file.mode is None:
                return os.fsencode(path.readlink()) == file.content
            status = path.lstat()
            is_alike = stat.S_ISREG(status.st_mode) and status.st_size == len(file.content)
            return is_alike and path.read_bytes() == file.content
    return False
