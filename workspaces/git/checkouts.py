"""Snapshots laid out in folders that are used again, so that each costs only what differs."""

import os
import shutil
import stat
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from workspaces.files import make_folders, remove, scratch_folder
from workspaces.git.seals import Moment, Seal, seal_of
from workspaces.git.snapshots import Entry, Snapshots, entry_of

# The folders that are lent out at present, with what each holds.
_lent: dict[Path, tuple["Checkouts", str]] = {}


class Checkouts:
    """Folders that each hold one snapshot at a time. They are removed on `close`, or with this."""

    def __init__(self, snapshots: Snapshots) -> None:
        self._snapshots = snapshots
        self._entries = lru_cache(maxsize=1)(snapshots.entries)
        self._idle: list[_Checkout] = []

    @contextmanager
    def lend(self, tree: str) -> Iterator[Path]:
        """A folder with just this snapshot in it, whatever its last borrower did there."""
        try:
            checkout = self._idle.pop()
        except IndexError:
            checkout = _Checkout(self._snapshots)
        try:
            checkout.show(self._entries(tree))
            yield checkout.folder
        finally:
            self._idle.append(checkout)

    @contextmanager
    def lend_to_read(self, tree: str) -> Iterator[Path]:
        """The same for a borrower that writes nothing, which makes `private_copy` of it cheap."""
        with self.lend(tree) as folder:
            _lent[folder] = self, tree
            try:
                yield folder
            finally:
                del _lent[folder]

    def close(self) -> None:
        while self._idle:
            self._idle.pop().discard()


@contextmanager
def private_copy(folder: Path) -> Iterator[Path]:
    """A copy of a folder, in which a job may do anything."""
    if folder in _lent:
        checkouts, tree = _lent[folder]
        with checkouts.lend(tree) as copy:
            yield copy
    else:
        with scratch_folder() as scratch:
            yield shutil.copytree(folder, scratch / "workspace", symlinks=True)


class _Checkout:
    """One folder, with the seal of each thing that was put into it."""

    def __init__(self, snapshots: Snapshots) -> None:
        self._home = Path(tempfile.mkdtemp(prefix="lw-")).resolve()
        self.discard = weakref.finalize(self, remove, self._home)
        self.folder = self._home / "workspace"
        self.folder.mkdir()
        self._folder_mode = stat.S_IMODE(self.folder.stat().st_mode)
        self._snapshots = snapshots
        self._sealed: dict[str, tuple[Entry | None, Seal]] = {}
        self._trusts_seals = Moment.now(self._home).notes_every_write

    def show(self, wanted: Mapping[str, Entry]) -> None:
        # A cleaner of temporary files may have been here during a long turn.
        self._home.mkdir(mode=0o700, exist_ok=True)
        make_folders(self._home, Path(self.folder.name))
        intact = self._prune(wanted)
        due = {path: entry for path, entry in wanted.items() if path not in intact}
        self._snapshots.write(due, self.folder)
        now = Moment.now(self._home)
        self._sealed = {path: self._sealed[path] for path in intact}
        for path, entry in due.items():
            if now.is_after(status := os.lstat(f"{self.folder}/{path}")):
                self._sealed[path] = _sealed(entry, status)

    def _prune(self, wanted: Mapping[str, Entry]) -> set[str]:
        """Remove all that is not as it is wanted, and say what was left untouched."""
        intact, pending = set(), [""]
        self._reset(self.folder)
        while pending:
            inner = pending.pop()
            for child in list(os.scandir(f"{self.folder}/{inner}")):
                path, status = inner + child.name, child.stat(follow_symlinks=False)
                entry = wanted.get(path)
                is_folder = bool(entry and entry.is_folder) and stat.S_ISDIR(status.st_mode)
                if entry and self._is_intact(path, entry, status):
                    intact.add(path)
                else:
                    (self._reset if is_folder else remove)(Path(child.path))
                if is_folder:
                    pending.append(f"{path}/")
        return intact

    def _is_intact(self, path: str, entry: Entry, status: os.stat_result) -> bool:
        if self._sealed.get(path) != _sealed(entry, status):
            return False
        return self._trusts_seals or entry.is_folder or entry_of(self.folder / path) == entry

    def _reset(self, folder: Path) -> None:
        """Make a folder as good as new, apart from what is in it."""
        folder.chmod(self._folder_mode)
        with suppress(OSError, AttributeError):  # Not every system has extended attributes.
            for name in os.listxattr(folder):
                with suppress(OSError):
                    os.removexattr(folder, name)
        os.utime(folder)


def _sealed(entry: Entry, status: os.stat_result) -> tuple[Entry | None, Seal]:
    """What stands for a file as it was written. A folder stays the same when its files change."""
    return None if entry.is_folder else entry, seal_of(status)
