"""File operations that stay safe on folders an agent has written."""

import hashlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import platformdirs

CACHE_FOLDERS = frozenset(
    {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".tox", ".nox"}
)


def cache_root() -> Path:
    chosen = os.environ.get("LONGWATCH_CACHE_DIR")
    return Path(chosen or platformdirs.user_cache_dir("longwatch")).resolve()


def grant_owner(path: Path, bits: int) -> None:
    """Give back permissions that an agent took from its own file or folder."""
    mode = path.lstat().st_mode
    if mode & bits != bits:
        path.chmod(stat.S_IMODE(mode) | bits)


def is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()


def has_no_link(path: Path) -> bool:
    """Whether an absolute path neither is a link nor leads through one."""
    return Path(os.path.realpath(path)) == path


def remove(path: Path) -> None:
    """Delete whatever stands at `path`, whatever its permissions, never following a link."""
    if not is_folder(path):
        path.unlink(missing_ok=True)
        return
    # Each folder moves up beside its parent before it is emptied, so that no depth of nesting
    # can exceed the limits on recursion or path length.
    grant_owner(path, stat.S_IRWXU)
    pending = [path]
    while pending:
        folder = pending.pop()
        for child in list(folder.iterdir()):
            if is_folder(child):
                grant_owner(child, stat.S_IRWXU)
                pending.append(child.rename(path / os.urandom(8).hex()))
            else:
                child.unlink()
        if folder != path:
            folder.rmdir()
    path.rmdir()


def files_under(folder: Path) -> list[Path]:
    """The files and links of a folder that a person prepared, sorted, without caches or .git."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = set(folders) - CACHE_FOLDERS - {".git"}
        found += [Path(parent, name) for name in names + folders]
    return sorted(path for path in found if path.is_symlink() or path.is_file())


class Stamp(NamedTuple):
    """A file's size, and the nanosecond at which it was last written."""

    size: int
    written: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_size, status.st_mtime_ns)


def file_stamps(folder: Path, without: Collection[Path] = ()) -> dict[str, Stamp]:
    """The stamps of a folder's files and links, by relative path, without caches or .git.

    A link to a file has that file's. What cannot be read, or has just gone, is passed over.
    """
    found, pending, skipped = {}, [""], set(map(str, without))
    while pending:
        inner = pending.pop()
        with suppress(OSError), os.scandir(f"{folder}/{inner}") as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    with suppress(OSError):
                        status = entry.stat(follow_symlinks=entry.is_file())
                        found[inner + entry.name] = Stamp.of(status)
                elif entry.name not in (*CACHE_FOLDERS, ".git") and entry.path not in skipped:
                    pending.append(f"{inner}{entry.name}/")
    return found


def overlay(source: Path, target: Path) -> None:
    """Copy a file, or a folder's files, over `target`. Links are replaced, never followed."""
    if source.is_file():
        _copy_file(source.resolve(), target)
        return
    for path in files_under(source):
        relative = path.relative_to(source)
        make_folders(target, relative.parent)
        _copy_file(path, target / relative)


def mirror(source: Path, target: Path, *, never_rewritten: str | None = None) -> None:
    """Make `target` a copy of a folder that an agent wrote, or remove it if there is none.

    Files in its folder `never_rewritten` are shared with the copy, by hard links where they can be.
    """

    def copy(old: str, new: str) -> None:
        if never_rewritten and old.startswith(f"{source}/{never_rewritten}/"):
            with suppress(OSError):
                os.link(old, new, follow_symlinks=False)
                return
        shutil.copy2(old, new)

    remove(target)
    if is_folder(source):
        # copytree copies all that it can, then complains of the rest, such as a named pipe.
        with suppress(shutil.Error, RecursionError):
            shutil.copytree(source, target, symlinks=True, copy_function=copy)


def make_folders(root: Path, relative: Path) -> None:
    """Make real folders down to `root / relative`, in place of any file or link in the way."""
    for step in [*reversed(relative.parents), relative]:
        if not is_folder(root / step):
            remove(root / step)
            (root / step).mkdir()


def _copy_file(source: Path, target: Path) -> None:
    remove(target)
    shutil.copyfile(source, target, follow_symlinks=False)
    if not source.is_symlink() and source.stat().st_mode & stat.S_IXUSR:
        target.chmod(0o755)


def digest_of(*paths: Path) -> str:
    """A hash of the names and contents under these paths, wherever they are kept."""
    digest = hashlib.sha256()
    for position, root in enumerate(paths):
        root = root.resolve()
        for path in [root] if root.is_file() else files_under(root):
            content = path.read_bytes() if path.is_file() else os.fsencode(path.readlink())
            name = os.fsencode(path.relative_to(root))
            digest.update(b"%d %s\0%d\0%s" % (position, name, len(content), content))
    return digest.hexdigest()


def sync(path: Path) -> None:
    # Windows opens no folder, and flushes no file that is open only for reading.
    if sys.platform == "win32":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def staging_path(path: Path) -> Path:
    """Where `path` is put together. Git ignores a branch whose name starts with a dot."""
    return path.with_name(f".{path.name}.partial")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write a whole file or, if this is killed, leave what was there."""
    staging = staging_path(path)
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    staging.write_bytes(data)
    sync(staging)
    staging.replace(path)
    sync(path.parent)


@contextmanager
def scratch_folder(parent: str | None = None) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="lw-", dir=parent)).resolve()
    try:
        yield folder
    finally:
        remove(folder)


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[None]:
    """Hold a lock that dies with this process. Without `wait`, raises BlockingIOError if taken."""
    import fcntl  # Windows has none, and can do all that takes no lock.

    with path.open("ab") as handle:
        fcntl.flock(handle, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
