"""A bare git repository of a workspace's states.

Objects are written straight into the database, so no ignore file, attribute, filter, hook or git
setting, the agent's or the user's, has a say in what a snapshot holds.
"""

import hashlib
import os
import stat
import sys
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from gitdb import IStream, LooseObjectDB

from workspaces.contents import Contents, list_contents, printable
from workspaces.errors import WorkspaceError
from workspaces.files import (
    grant_owner,
    make_folders,
    remove,
    scratch_folder,
    sync,
    write_atomically,
)
from workspaces.git.command import object_reader, read_git
from workspaces.git.seals import Moment, Seal, seal_of

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

_FOLDER, _FILE, _PROGRAM, _LINK = b"40000", b"100644", b"100755", b"120000"
_SKELETON = {
    "HEAD": "ref: refs/heads/main\n",
    "config": "[core]\n\trepositoryformatversion = 0\n\tbare = true\n",
    # Outranks a .gitattributes in a snapshot, which could hide lines from a diff.
    "info/attributes": "* !diff\n",
}


@dataclass(frozen=True)
class Snapshot:
    commit: str
    tree: str
    left_out: Mapping[str, str]


class Entry(NamedTuple):
    """A file, a link or a folder of a snapshot: its mode, and the id of its object."""

    mode: bytes
    sha: bytes

    @property
    def is_folder(self) -> bool:
        return self.mode == _FOLDER


class Snapshots:
    """A bare git repository that holds a workspace's states.

    Taking a snapshot reads only the files that have changed since this object took its last.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._objects = LooseObjectDB(str(self.folder / "objects"))
        self._sealed: dict[Seal, Entry] = {}
        self._durable: set[bytes] = set()
        self._unsynced: set[bytes] = set()

    def take(
        self,
        workspace: Path,
        *,
        parent: str | None,
        message: str,
        max_bytes: int = sys.maxsize,
        assets: Collection[str] = (),
    ) -> Snapshot:
        """Commit the workspace, durably, and point `main` at it."""
        contents = list_contents(workspace, assets)
        contents.fit_into(max_bytes)
        self._prepare()
        tree = self._store_tree(workspace, contents).hex()
        author = f"Longwatch <longwatch@localhost> {int(time.time())} +0000"
        parents = f"parent {parent}\n" if parent else ""
        text = f"tree {tree}\n{parents}author {author}\ncommitter {author}\n\n{message}\n"
        commit = self._store(b"commit", text.encode()).hex()
        self._sync()
        write_atomically(self.folder / "refs/heads/main", f"{commit}\n")
        return Snapshot(commit, tree, contents.left_out)

    def export(self, tree: str, target: Path, only: Collection[str] | None = None) -> None:
        """Write a snapshot's files, or `only` some, into `target`, over whatever is in the way."""
        entries = self.entries(tree)
        self.write({p: each for p, each in entries.items() if only is None or p in only}, target)

    def entries(self, tree: str) -> dict[str, Entry]:
        """All that a snapshot holds by its path, each folder before what is in it."""
        entries = {}
        for line in os.fsdecode(self._read("ls-tree", "-r", "-t", "-z", tree)).split("\0")[:-1]:
            header, _, path = line.partition("\t")
            entries[path] = Entry(header[:6].lstrip("0").encode(), bytes.fromhex(header[12:]))
        return entries

    def write(self, entries: Mapping[str, Entry], target: Path) -> None:
        """Write some entries into `target`. The folder of each is there, or comes before it."""
        target.mkdir(parents=True, exist_ok=True)
        with object_reader(self.folder) as read_object:
            for name, entry in entries.items():
                path = target / name
                if entry.is_folder:
                    make_folders(path.parent, Path(path.name))
                else:
                    _write_file(path, entry.mode, read_object(entry.sha.hex()))

    @contextmanager
    def exported(self, tree: str) -> Iterator[Path]:
        with scratch_folder() as scratch:
            self.export(tree, scratch / "snapshot")
            yield scratch / "snapshot"

    def changed_lines(self, old: str, new: str) -> dict[str, tuple[int, int]]:
        """Lines added and removed in each text file, following renames."""
        listing = self._read("diff-tree", "-r", "-M", "--numstat", "-z", old, new)
        changes = {}
        fields = iter(listing.split(b"\0")[:-1])
        for entry in fields:
            added, removed, name = entry.split(b"\t", 2)
            if not name:
                _, name = next(fields), next(fields)
            if added != b"-":
                changes[printable(name)] = (int(added), int(removed))
        return changes

    def _read(self, *words: str) -> bytes:
        try:
            return read_git(self.folder, *words, git_dir=self.folder, user_settings=False)
        except WorkspaceError as error:
            raise WorkspaceError(f"cannot read the snapshots in {self.folder}: {error}") from error

    def _prepare(self) -> None:
        # Copying or zipping a run can drop the empty folders that git insists on.
        for name in ("objects", "refs/heads", "info"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        for name, text in _SKELETON.items():
            if not (self.folder / name).exists():
                write_atomically(self.folder / name, text)

    def _store_tree(self, workspace: Path, contents: Contents) -> bytes:
        # Git sorts a folder as if its name ended in a slash.
        listed: dict[str, list[tuple[bytes, bytes]]] = defaultdict(list)
        for path, entry in self._store_files(workspace, contents).items():
            folder, name = _split(path)
            listed[folder].append((name, _line(name, *entry)))
        for path in reversed(contents.folder_names):
            sha = self._store(b"tree", b"".join(line for _, line in sorted(listed[path])))
            folder, name = _split(path)
            listed[folder].append((name + b"/", _line(name, _FOLDER, sha)))
        return sha

    def _store_files(self, workspace: Path, contents: Contents) -> dict[str, Entry]:
        now, entries, sealed = Moment.now(self.folder), {}, {}
        for path, status in contents.files.items():
            seal = seal_of(status)
            if (entry := self._sealed.get(seal)) is None:
                mode, data = _read_file(workspace / path)
                entry = Entry(mode, self._store(b"blob", data))
            entries[path] = entry
            if now.notes_every_write and now.is_after(status):
                sealed[seal] = entry
        self._sealed = sealed
        return entries

    def _store(self, kind: bytes, data: bytes) -> bytes:
        sha = _id_of(kind, data)
        if sha not in self._durable:
            path = self.folder / "objects" / sha.hex()[:2] / sha.hex()[2:]
            if not path.exists():
                self._objects.store(IStream(kind, len(data), BytesIO(data)))
            sync(path)
            self._unsynced.add(sha)
        return sha

    def _sync(self) -> None:
        """Make the names of the objects that were stored as durable as their content."""
        for folder in {sha[:1].hex() for sha in self._unsynced}:
            sync(self.folder / "objects" / folder)
        sync(self.folder / "objects")
        self._durable |= self._unsynced
        self._unsynced.clear()


def entry_of(path: Path) -> Entry:
    """What a snapshot would hold for a file or a link."""
    mode, data = _read_file(path)
    return Entry(mode, _id_of(b"blob", data))


def _id_of(kind: bytes, data: bytes) -> bytes:
    return hashlib.sha1(b"%s %d\0%s" % (kind, len(data), data), usedforsecurity=False).digest()


def _split(path: str) -> tuple[str, bytes]:
    folder, _, name = path.rpartition("/")
    return folder, os.fsencode(name)


def _line(name: bytes, mode: bytes, sha: bytes) -> bytes:
    return b"%s %s\0%s" % (mode, name, sha)


def _read_file(path: Path) -> tuple[bytes, bytes]:
    if path.is_symlink():
        return _LINK, os.fsencode(path.readlink())
    grant_owner(path, stat.S_IRUSR)
    return _PROGRAM if path.stat().st_mode & stat.S_IXUSR else _FILE, path.read_bytes()


def _write_file(path: Path, mode: bytes, data: bytes) -> None:
    remove(path)
    if mode == _LINK:
        path.symlink_to(os.fsdecode(data))
        return
    path.write_bytes(data)
    path.chmod(0o755 if mode == _PROGRAM else 0o644)
