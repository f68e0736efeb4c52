"""Which lines each commit replaced, through renames and ignoring white space."""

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

_HUNK = re.compile(rb"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))?")
_OPTIONS = (
    *("--stdin", "--always", "--root", "-r", "-M", "--raw", "--patch", "--unified=0", "--text"),
    *("--ignore-all-space", "--no-abbrev", "--full-index", "--no-ext-diff", "--no-textconv"),
)

# A commit, and the one to compare it with.
Edge = tuple[str, str | None]


class FileDiff(NamedTuple):
    """One file's changes in a commit.

    Each hunk is (where in the new file, from 0; lines removed; lines added).
    """

    old: str | None
    new: str | None
    hunks: list[tuple[int, int, int]]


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
        elif lines is not None and line[0] not in b"+-":
            lines.append(line)
    yield _files(lines or [])


def _files(lines: Sequence[bytes]) -> list[FileDiff]:
    """The changes of each file in a diff.

    A patch is tied to its file by the two blobs, which need no unquoting.
    """
    hunks: dict[bytes, list[tuple[int, int, int]]] = {}
    entries, current = [], []
    for line in lines:
        if line.startswith(b":"):
            entries.append(line[:-1].split(b"\t"))
        elif line.startswith(b"index "):
            current = hunks[line.split()[1]] = []
        elif hunk := _HUNK.match(line):
            removed, start, added = (int(number or 1) for number in hunk.groups())
            current.append((start - bool(added), removed, added))
    return [_file(head, paths, hunks) for head, *paths in entries]


def _file(
    head: bytes, paths: Sequence[bytes], hunks: dict[bytes, list[tuple[int, int, int]]]
) -> FileDiff:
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
