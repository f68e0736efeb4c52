"""Which lines each commit replaced, through renames, and which of them only in their layout."""

import codecs
import hashlib
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from metrics.history.repository import Repository
from metrics.source.cache import DiskCache
from metrics.source.languages import BY_SUFFIX
from metrics.source.lines import without_layout

_HUNK = re.compile(rb"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))?")
_OPTIONS = (
    *("--stdin", "--always", "--root", "-r", "-M", "--raw", "--patch", "--unified=0", "--text"),
    *("--ignore-all-space", "--no-abbrev", "--full-index", "--no-ext-diff", "--no-textconv"),
)

# A commit, and the one to compare it with.
Edge = tuple[str, str | None]
Hunk = tuple[int, int, int, bool]
# A hunk's header, the text that it removes and the text that it adds.
_Patch = tuple[re.Match[bytes], *tuple[bytearray, ...]]


class FileDiff(NamedTuple):
    """One file's changes in a commit.

    Each hunk is (where in the new file, from 0; lines removed; lines added; whether it changes
    only the layout).
    """

    old: str | None
    new: str | None
    hunks: list[Hunk]

    @property
    def added(self) -> int:
        return sum(added for _, _, added, is_layout in self.hunks if not is_layout)


def line_diffs(
    repository: Repository,
    edges: Sequence[Edge],
    scripts: Collection[str],
    *,
    cache: bool,
    suffixes: Iterable[str] = BY_SUFFIX,
) -> list[list[FileDiff]]:
    patterns = [f"*{suffix}" for suffix in suffixes]
    patterns += sorted(f":(literal){repository.folder}{path}" for path in scripts)
    disk_cache, scope = DiskCache("diffs", enabled=cache), ascii((repository.folder, patterns))
    keys = {edge: hashlib.sha256(f"{edge}{scope}".encode()).hexdigest() for edge in edges}
    diffs = {}
    for edge, key in keys.items():
        with suppress(KeyError, TypeError):
            diffs[edge] = list(map(FileDiff._make, disk_cache.get(key)))
    if missing := [edge for edge in edges if edge not in diffs]:
        pairs = "".join(map(_request, missing))
        options = (*_OPTIONS, f"--relative={repository.folder}")
        with repository.stream("diff-tree", *options, "--", *patterns, stdin=pairs) as patch:
            for edge, files in zip(missing, _commits(patch, missing), strict=True):
                diffs[edge] = files
                disk_cache.put(keys[edge], files)
    return [diffs[edge] for edge in edges]


def _request(edge: Edge) -> str:
    return " ".join(filter(None, edge)) + "\n"


def _commits(patch: Iterable[bytes], edges: Sequence[Edge]) -> Iterator[list[FileDiff]]:
    headers = {f"{sha}\n".encode() for sha, _ in edges}
    lines: list[bytes] | None = None
    for line in patch:
        if line in headers:
            if lines is not None:
                yield _files(lines)
            lines = []
        elif lines is not None:
            lines.append(line)
    yield _files(lines or [])


def _files(lines: Sequence[bytes]) -> list[FileDiff]:
    """The changes of each file in a diff.

    A patch is tied to its file by the two blobs, which need no unquoting.
    """
    patches: dict[bytes, list[_Patch]] = {}
    entries, current = [], []
    sides: dict[int, bytearray] = {}
    for line in lines:
        if (side := sides.get(line[0])) is not None:
            side += line[1:]
        elif line.startswith(b":"):
            entries.append(line[:-1].split(b"\t"))
        elif line.startswith(b"diff "):
            sides = {}
        elif line.startswith(b"index "):
            current = patches[line.split()[1]] = []
        elif hunk := _HUNK.match(line):
            sides = {sign: bytearray() for sign in b"-+"}
            current.append((hunk, *sides.values()))
    hunks = {blobs: _hunks(own) for blobs, own in patches.items()}
    return [_file(head, paths, hunks) for head, *paths in entries]


def _hunks(patches: Sequence[_Patch]) -> list[Hunk]:
    texts = [[without_layout(bytes(side)) for side in sides] for _, *sides in patches]
    # git can pair a bracket with the wrong one, which cuts one change of layout in two.
    is_all_layout = len({b"".join(side) for side in zip(*texts, strict=True)}) == 1
    found = []
    for (header, *_), (old, new) in zip(patches, texts, strict=True):
        removed, start, added = (int(number or 1) for number in header.groups())
        found.append((start - bool(added), removed, added, is_all_layout or old == new))
    return found


def _file(head: bytes, paths: Sequence[bytes], hunks: dict[bytes, list[Hunk]]) -> FileDiff:
    old_mode, new_mode, old, new, _ = head[1:].split()
    return FileDiff(
        _unquoted(paths[0]) if old_mode.startswith(b"100") else None,
        _unquoted(paths[-1]) if new_mode.startswith(b"100") else None,
        hunks.get(old + b".." + new, []),
    )


def _unquoted(path: bytes) -> str:
    if path.startswith(b'"'):
        path = codecs.decode(path[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(path)
