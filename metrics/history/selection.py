"""Choose the commits to measure, and what to compare each with."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from metrics.errors import MeasureError
from metrics.history.repository import Commit, Repository

_LISTED = re.compile(r"^\s*([0-9a-f]{40,64})\b", re.MULTILINE)


@dataclass(frozen=True)
class Selection:
    """The commits to measure.

    `line` is the main line through `commits`. `baselines` has, for each commit that is measured,
    the one with which it is compared. The team says of the `ignored` that they change only layout.
    """

    commits: Sequence[Commit]
    line: Sequence[Commit]
    baselines: Mapping[str, str | None]
    tags: Mapping[str, str]
    ignored: frozenset[str]

    @cached_property
    def main(self) -> set[str]:
        return {commit.sha for commit in self.line}

    @property
    def to_examine(self) -> list[str]:
        """The commits whose trees are needed, each right after its baseline. The tip is last."""
        shas: list[str] = []
        for sha, baseline in self.baselines.items():
            shas += [baseline, sha] if baseline and shas[-1:] != [baseline] else [sha]
        return shas


def select(
    repository: Repository, revisions: str, *, all_commits: bool, sample: str | None
) -> Selection:
    commits = repository.commits(revisions, first_parents=not all_commits)
    if not commits:
        where = f" changes {repository.folder}" if repository.folder else ""
        raise MeasureError(f"{repository.top}: no commit in {revisions}{where}. Widen the choice.")
    tags, line = repository.tags(), main_line(commits)
    if sample:
        shas = _tagged(commits, tags) if sample == "tag" else _monthly(line)
        baselines = dict(zip(shas, [None, *shas], strict=False))
    else:
        # Where a branch's own commits are measured, its merge must not be charged with them too.
        baselines = {
            each.sha: None if all_commits and len(each.parents) > 1 else each.parent
            for each in commits
        }
    return Selection(commits, line, baselines, tags, _ignored(repository, commits[-1].sha))


def _ignored(repository: Repository, tip: str) -> frozenset[str]:
    """The commits that `git blame` is told to ignore. A later commit than the tip may list them."""
    lists = (repository.file_at(each, ".git-blame-ignore-revs") or b"" for each in (tip, "HEAD"))
    return frozenset(_LISTED.findall(b"\n".join(lists).decode("ascii", "ignore").lower()))


def main_line(commits: Sequence[Commit]) -> list[Commit]:
    by_sha: dict[str | None, Commit] = {commit.sha: commit for commit in commits}
    line = [commits[-1]]
    while parent := by_sha.get(line[-1].parent):
        line.append(parent)
    return line[::-1]


def _tagged(commits: Sequence[Commit], tags: Mapping[str, str]) -> list[str]:
    tagged = [commit.sha for commit in commits if commit.sha in tags]
    if not tagged:
        raise MeasureError(
            "None of these commits has a tag. Sample by month, or add --all-commits."
        )
    return list(dict.fromkeys([*tagged, commits[-1].sha]))


def _monthly(line: Sequence[Commit]) -> list[str]:
    last = {time.gmtime(commit.time)[:2]: commit.sha for commit in line}
    chosen = set(last.values())
    return [commit.sha for commit in line if commit.sha in chosen]
