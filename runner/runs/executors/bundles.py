"""Folders as plain data, for machines that share no disk."""

import os
import stat
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from workspaces.errors import WorkspaceError
from workspaces.files import CACHE_FOLDERS, make_folders, remove, sync

# By relative path: None for a folder, or a file's content and whether it can be run.
FileBundle = dict[str, tuple[bytes, bool] | None]


def names_in(root: Path, enters: Callable[[str], bool] = lambda _: True) -> Iterator[str]:
    """Its files and folders, less any that `enters` refuses. A link is never followed."""
    pending = [root]
    while pending:
        for path in sorted(pending.pop().iterdir()):
            name, kind = path.relative_to(root).as_posix(), stat.S_IFMT(path.lstat().st_mode)
            if kind in (stat.S_IFREG, stat.S_IFDIR) and enters(name):
                yield name
                pending += [path] * (kind == stat.S_IFDIR)


def pack(root: Path, names: Iterator[str]) -> FileBundle:
    return {name: None if (root / name).is_dir() else _file(root / name) for name in names}


def pack_authored(root: Path) -> FileBundle:
    """Pack a folder. For a folder that a person prepared, whose links are meant to be followed."""
    bundle: FileBundle = {}
    for parent, folders, files in os.walk(root, followlinks=True):
        folders[:] = set(folders) - CACHE_FOLDERS - {".git"}
        paths = (Path(parent, name) for name in folders + files)
        bundle |= pack(root, (path.relative_to(root).as_posix() for path in paths if path.exists()))
    return bundle


def unpack(bundle: FileBundle, root: Path, *, durably: bool = False) -> None:
    root.mkdir(parents=True, exist_ok=True)
    for name, file in bundle.items():
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise WorkspaceError(f"a worker sent a file for {name}, which is outside the trial")
        make_folders(root, Path(relative if file is None else relative.parent))
        if file is not None:
            _write(root / name, *file, durably)


def _file(path: Path) -> tuple[bytes, bool]:
    return path.read_bytes(), bool(path.stat().st_mode & stat.S_IXUSR)


def _write(path: Path, content: bytes, is_program: bool, durably: bool) -> None:
    staging = path.with_name(f".{os.urandom(8).hex()}")
    try:
        staging.write_bytes(content)
        staging.chmod(0o755 if is_program else 0o644)
        if durably:
            sync(staging)
        staging.replace(path)
    finally:
        remove(staging)
    if durably:
        sync(path.parent)
