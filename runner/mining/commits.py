"""A history's first-parent commits, and where to cut it into amendments."""

import os
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from runner.mining.project import Project

# More is asked for with --range. Reading the diffs of a long history takes minutes.
MOST_COMMITS = 3000


class Commit(NamedTuple):
    """A commit, with the lines of source that it changes, and whether it changes a test."""

    sha: str
    source_lines: int
    changes_tests: bool


def read_commits(project: Project, base: str | None) -> list[Commit]:
    """The commits from `base`, or as far back as is read, to the tip. The first changes nothing."""
    repository = project.trees.repository
    limit = [f"^{base}"] if base else [f"--max-count={MOST_COMMITS}"]
    shas = repository.read("rev-list", "--first-parent", project.tip, *limit).decode().split()[::-1]
    if base and shas:
        shas.insert(0, repository.resolve(f"{shas[0]}^"))
    pairs = "".join(f"{new} {old}\n" for old, new in pairwise(shas))
    options = ("--stdin", "--always", "-r", "-z", "-M", "--numstat")
    changes = _changes(repository.read("diff-tree", *options, stdin=pairs))
    return [
        Commit(
            sha,
            sum(lines for path, lines in changed.items() if project.is_source(path)),
            any(map(project.is_test, changed)),
        )
        for sha, changed in zip(shas, [{}, *changes], strict=False)
    ]


def _changes(listing: bytes) -> list[dict[str, int]]:
    commits: list[dict[str, int]] = []
    fields = iter(os.fsdecode(listing).split("\0")[:-1])
    for field in fields:
        if "\t" not in field:
            commits.append({})
            continue
        added, removed, path = field.split("\t", 2)
        if not path:
            _, path = next(fields), next(fields)
        commits[-1][path] = 0 if added == "-" else int(added) + int(removed)
    return commits


def tested_lines(commits: Sequence[Commit]) -> list[int]:
    """Each commit's lines of source, if tests come with them or in a commit of their own after."""
    follows = [each.changes_tests and not each.source_lines for each in commits[1:]]
    return [
        commit.source_lines * (commit.changes_tests or is_followed)
        for commit, is_followed in zip(commits, [*follows, False], strict=True)
    ]


def cuts(commits: Sequence[Commit], size: int) -> Iterator[int]:
    """The places of the commits that may end an amendment, newest first, and last the oldest base.

    Between two of them lie at least `size` tested lines. The oldest stretch may have half as many.
    """
    lines, gathered, has_begun = tested_lines(commits), 0, False
    for place in range(len(commits) - 1, 0, -1):
        if commits[place].changes_tests and (gathered >= size or not has_begun):
            yield place
            gathered, has_begun = 0, True
        gathered += lines[place]
    if 2 * gathered >= size:
        yield 0
