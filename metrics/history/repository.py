"""The commits, trees and blobs of a repository. Nothing is checked out or written."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from metrics.errors import MeasureError
from workspaces.contents import printable
from workspaces.errors import WorkspaceError
from workspaces.git.command import git_output, read_git

_FORMAT = "--format=%x00%ct%x00%aN <%aE>%x00%b%x00%s%x00"
# A squashed commit has these lines in the middle of its message too, where git sees no trailers.
_CO_AUTHOR = re.compile(r"^[ \t]*co-authored-by:[ \t]*(.+)", re.IGNORECASE | re.MULTILINE)
_REGULAR_FILE = b"100"
_ENTRY = re.compile(r"(100)?\d+ \w+ (\w+)\t([^\0]+)\0")
_CHUNK = 1 << 20


class Commit(NamedTuple):
    """A commit as git logs it.

    `people` has the author, then the co-authors. `time` is when it was committed.
    """

    sha: str
    parents: list[str]
    time: int
    people: list[str]
    subject: str
    body: str

    @property
    def parent(self) -> str | None:
        return self.parents[0] if self.parents else None


# By path, the blob that it now holds, or None where it is gone or no regular file.
Changes = dict[str, str | None]


@dataclass(frozen=True)
class Repository:
    """A git repository to read.

    `folder` is the part that is measured, with a closing slash, or empty for all of it.
    """

    top: Path
    folder: str
    is_bare: bool
    is_shallow: bool

    @classmethod
    def open(cls, path: Path, folder: str = "") -> "Repository":
        questions = ("--is-bare-repository", "--is-shallow-repository", "--is-inside-work-tree")
        try:
            answers = read_git(path, "rev-parse", *questions, "--show-cdup", "--show-prefix")
        except WorkspaceError as error:
            raise MeasureError(f"{path}: no git repository can be read here ({error}).") from error
        _, shallow, has_work_tree, *place = os.fsdecode(answers).split("\n")
        up, prefix = place[:2] if has_work_tree == "true" else (_git_folder(path), "")
        inner = PurePosixPath(os.path.normpath(PurePosixPath(prefix, folder)))
        if inner.is_absolute() or ".." in inner.parts:
            raise MeasureError(f"{folder}: name a folder inside the repository, relative to it.")
        measured = "".join(f"{part}/" for part in inner.parts)
        return cls((path / up).resolve(), measured, has_work_tree != "true", shallow == "true")

    @classmethod
    def bare(cls, path: Path) -> "Repository":
        return cls(path, "", is_bare=True, is_shallow=False)

    def is_dirty(self) -> bool:
        status = ("status", "--porcelain", "--ignore-submodules", "--untracked-files=no")
        return not self.is_bare and bool(self.read(*status, "--", *self._pathspec))

    def find(self, revision: str) -> str | None:
        try:
            sha = self.read("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except WorkspaceError:
            return None
        return sha.decode().strip()

    def resolve(self, revision: str) -> str:
        if sha := self.find(revision):
            return sha
        if revision == "HEAD":
            raise MeasureError(f"{self.top}: HEAD has no commit yet. Commit first.")
        remedy = "Fetch it: this clone is shallow" if self.is_shallow else "Check the name"
        raise MeasureError(f"{self.top}: there is no commit '{revision}'. {remedy}.")

    def empty_tree(self) -> str:
        return self.read("hash-object", "-t", "tree", "--stdin").decode().strip()

    def commits(self, revisions: str, *, first_parents: bool) -> list[Commit]:
        """The commits of `TIP` or `BASE..TIP` that change the folder, oldest first."""
        base, dots, tip = revisions.rpartition("..")
        if base.endswith("."):
            raise MeasureError(f"{revisions}: write a range with two dots, as in v1.0..main.")
        limits = [
            self.resolve(tip or "HEAD"),
            *([f"^{self.resolve(base)}"] if dots and base else []),
        ]
        order = "--first-parent" if first_parents else "--topo-order"
        options = (order, "--parents", "--reverse", "--encoding=UTF-8", _FORMAT)
        listing = self.read("rev-list", *options, *limits, "--", *self._pathspec)
        fields = listing.decode(errors="backslashreplace").split("\0")
        return [_commit(*fields[n : n + 5]) for n in range(0, len(fields) - 1, 5)]

    def first_parent(self, commit: str) -> str | None:
        """A commit's own first parent, which a shallow clone names although it lacks it."""
        second = self.read("cat-file", "commit", commit).split(b"\n")[1]
        return second.split()[1].decode() if second.startswith(b"parent ") else None

    def file_at(self, revision: str, path: str) -> bytes | None:
        """A file's content in a commit, or for "" in the index. None if there is no such file."""
        try:
            blob = self.read("rev-parse", "--verify", f"{revision}:{path}", index=_hooks_index())
        except WorkspaceError:
            return None
        return self.read("cat-file", "blob", blob.decode().strip())

    def tags(self) -> dict[str, str]:
        """By commit, the name of a tag on it."""
        form = "--format=%(objectname) %(*objectname) %(refname:lstrip=2)"
        listing = self.read("for-each-ref", form, "refs/tags").decode(errors="backslashreplace")
        rows = (line.split(" ") for line in listing.split("\n")[:-1])
        return {target or own: name for own, target, name in rows}

    def changes(self, shas: Sequence[str]) -> list[Changes]:
        """All files of the first commit, then what differs from each commit to the next."""
        listing = self.read("ls-tree", "-r", "-z", shas[0], "--", *self._pathspec)
        entries = _ENTRY.findall(os.fsdecode(listing))
        steps: list[Changes] = [
            {
                path.removeprefix(self.folder): sha if is_file else None
                for is_file, sha, path in entries
            }
        ]
        if not (pairs := "".join(f"{new} {old}\n" for old, new in pairwise(shas))):
            return steps
        options = ("--stdin", "--always", "-r", "-z", "--no-renames", "--no-abbrev")
        listing = self.read("diff-tree", *options, "--", *self._pathspec, stdin=pairs)
        fields = iter(listing.split(b"\0")[:-1])
        for field in fields:
            if field.startswith(b":"):
                steps[-1][self._inner(next(fields))] = _blob(*field.split()[1:4:2])
            else:
                steps.append({})
        return steps

    def difference(self, old: str, new: str | None) -> tuple[Changes, dict[str, str]]:
        """What differs from one tree to another, or else to the index, and the files that moved."""
        options = ("-z", "-M", "-l1000", "--no-abbrev", "--ignore-submodules")
        command = (
            ("diff-tree", "-r", *options, old, new)
            if new
            else ("diff-index", "--cached", *options, old)
        )
        listing = self.read(*command, "--", *self._pathspec, index=_hooks_index())
        changes: Changes = {}
        moved = {}
        fields = iter(listing.split(b"\0")[:-1])
        for field in fields:
            (_, mode, _, blob, status), path = field.split(), self._inner(next(fields))
            if status == b"U":
                raise MeasureError(f"{printable(path)} has a conflict. Resolve it, and stage it.")
            if status.startswith(b"R"):
                was, path = path, self._inner(next(fields))
                changes.setdefault(was, None)
                moved[was] = path
            changes[path] = _blob(mode, blob)
        return changes, moved

    def blobs(self, shas: Sequence[str], most_bytes: int) -> Iterator[bytes]:
        with self.stream("cat-file", "--batch", "--buffer", stdin="\n".join(shas)) as output:
            for sha in shas:
                size = output.readline().rpartition(b" ")[2].strip()
                if not size.isdigit():
                    raise WorkspaceError(f"{self.top}: blob {sha} is missing. Use a full clone.")
                content = output.read(min(int(size), most_bytes))
                for start in range(len(content), int(size) + 1, _CHUNK):
                    output.read(min(_CHUNK, int(size) + 1 - start))
                yield content

    def read(self, *words: str, stdin: str = "", index: str | None = None) -> bytes:
        with self.stream(*words, stdin=stdin, index=index) as output:
            return output.read()

    def stream(
        self, *words: str, stdin: str = "", index: str | None = None
    ) -> AbstractContextManager[IO[bytes]]:
        # Named outright, a damaged repository cannot be mistaken for one further up.
        git_dir = Path() if self.is_bare else None
        return git_output(self.top, *words, stdin=stdin.encode(), git_dir=git_dir, index=index)

    @property
    def _pathspec(self) -> list[str]:
        return [f":(literal){self.folder}"] if self.folder else []

    def _inner(self, path: bytes) -> str:
        return os.fsdecode(path).removeprefix(self.folder)


def _hooks_index() -> str | None:
    """The index of its own that `git commit -a` or `git commit FILE` gives a hook."""
    return os.environ.get("GIT_INDEX_FILE")


def _git_folder(path: Path) -> str:
    return os.fsdecode(read_git(path, "rev-parse", "--absolute-git-dir")).removesuffix("\n")


def _commit(header: str, time: str, author: str, body: str, subject: str) -> Commit:
    _, sha, *parents = header.split()
    people = [author, *map(str.strip, _CO_AUTHOR.findall(body))]
    return Commit(sha, parents, int(time or 0), people, subject, body)


def _blob(mode: bytes, sha: bytes) -> str | None:
    return sha.decode() if mode.startswith(_REGULAR_FILE) else None
