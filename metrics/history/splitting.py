"""Set one group of commits beside the others."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from typing import Literal

from metrics.errors import MeasureError
from metrics.history.authors import is_by_agent, is_by_bot, shares_of
from metrics.history.lineage import Lineage
from metrics.history.points import rates
from metrics.history.repository import Commit
from metrics.history.results import Point, Side, Split
from metrics.stats.clusters import cluster_ratio
from metrics.stats.estimates import Estimate, difference
from metrics.wording import Sentence

CAVEAT = (
    "This is an association only. The two sides also differ in their tasks, their size and their "
    "time, and any of those could explain a difference."
)
_UNSIGNED = " A commit that does not name its agent counts as a person's."
_FEW = 3

_Group = Literal["first", "second", "bots"]
# A commit that edits source, and a side's share in it.
_Work = list[tuple[Point, float]]


def people_pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise MeasureError(f"'{text}' is no regular expression ({error}).") from error


@dataclass(frozen=True)
class Splitter:
    """The maker of a split's sides.

    `line` is the main line, which `lineage` followed. `commits` may have others too. A merge
    stands for its commits in `branches`, and `count_lines` says how much source some of them added.
    """

    commits: Sequence[Commit]
    line: Sequence[Commit]
    points: Mapping[str, Point]
    lineage: Lineage
    branches: Mapping[str, Sequence[Commit]]
    count_lines: Callable[[Sequence[Commit]], Mapping[str, int]]

    def at(self, day: date) -> Split:
        moment = datetime.combine(day, time(), UTC).timestamp()
        shares: dict[str, dict[_Group, float]] = {
            commit.sha: {"first" if commit.time < moment else "second": 1}
            for commit in self.commits
        }
        return self._split((f"before {day}", f"from {day}"), shares, by_date=True)

    def by(self, people: re.Pattern[str]) -> Split:
        shares = self._shares(lambda commit: any(map(people.search, commit.people)))
        return self._split((f"matching {people.pattern}", "the others"), shares, by_date=False)

    def by_agents(self) -> Split | None:
        """Agents beside people. None if no commit names an agent."""
        shares = self._shares(is_by_agent)
        if not any("first" in each for each in shares.values()):
            return None
        split = self._split(("agents", "people"), shares, by_date=False)
        return replace(split, caveat=CAVEAT + _UNSIGNED)

    def _shares(self, is_chosen: Callable[[Commit], bool]) -> dict[str, dict[_Group, float]]:
        def group_of(commit: Commit) -> _Group:
            return "first" if is_chosen(commit) else "bots" if is_by_bot(commit) else "second"

        behind = {each.sha: self.branches.get(each.sha, [each]) for each in self.commits}
        mixed = [own for own in behind.values() if {"first", "second"} <= set(map(group_of, own))]
        lines = self.count_lines([commit for own in mixed for commit in own])
        return {sha: shares_of(own, group_of, lines) for sha, own in behind.items()}

    def _split(
        self, names: tuple[str, str], shares: Mapping[str, dict[_Group, float]], *, by_date: bool
    ) -> Split:
        groups: dict[_Group, str] = {"first": names[0], "second": names[1], "bots": "bots"}
        edits = [point for point in self.points.values() if point.lines_written is not None]
        sides, works = [], []
        for group, name in groups.items():
            # A merge that is shared is counted once, with those who wrote most of it.
            shas = {sha for sha, own in shares.items() if max(own, key=own.__getitem__) == group}
            works.append([(p, shares[p.sha][group]) for p in edits if group in shares[p.sha]])
            sides.append(_with_sums(self._side(name, shas, by_date), works[-1]))
        first, second, bots = sides
        shared = sum(len(shares[point.sha]) > 1 for point in edits)
        return Split(
            CAVEAT,
            (first, second),
            bots=bots if bots.commits else None,
            difference=_difference(*works[:2]),
            warnings=(*_deciding_commits(names, works[:2]), *_shared_merges(shared)),
        )

    def _side(self, name: str, shas: set[str], by_date: bool) -> Side:
        steps = {step: commit for step, commit in enumerate(self.line) if commit.sha in shas}
        # Lines are followed on the main line, where a merge would get a branch's credit.
        has_rework = by_date or len(self.line) == len(self.commits)
        return Side(
            name,
            commits=len(shas),
            early_rework=self.lineage.rework(steps) if has_rework else None,
            rate=rates(list(steps.values()), self.points) if by_date else None,
        )


def _with_sums(side: Side, work: _Work) -> Side:
    if not work:
        return side
    return replace(
        side,
        compared=len(work),
        sloc_added=round(math.fsum(_column(work, "sloc_added"))),
        worn_lines_added=round(math.fsum(_column(work, "worn_lines_added"))),
        eroded_mass_added=math.fsum(_column(work, "eroded_mass_added")),
        share_adding_wear=sum(lines > 0 for lines in _column(work, "worn_lines_added")) / len(work),
        lines_written=round(math.fsum(_column(work, "lines_written"))),
        wear_per_line=_wear_per_line(work),
    )


def _column(work: _Work, name: str) -> list[float]:
    return [getattr(point, name) * share for point, share in work]


def _wear_per_line(work: _Work) -> Estimate:
    return cluster_ratio(_column(work, "worn_lines_added"), _column(work, "lines_written"))


def _difference(first: _Work, second: _Work) -> Estimate:
    return difference(_wear_per_line(first), _wear_per_line(second))


def _deciding_commits(names: Sequence[str], works: Sequence[_Work]) -> Iterator[Sentence]:
    """A warning for each side whose few largest commits outweigh the rest, or turn the result."""
    whole = _difference(*works).estimate or 0
    for name, work in zip(names, works, strict=True):
        ordered = sorted(work, key=lambda each: -_size([each]))
        few, rest = ordered[:_FEW], ordered[_FEW:]
        without = _difference(*(rest if each is work else each for each in works)).estimate
        if _size(few) > _size(rest) or whole * (without or 0) < 0:
            yield _decided_by(name, few, rest)


def _size(work: _Work) -> float:
    return math.fsum(map(abs, _column(work, "worn_lines_added")))


def _decided_by(name: str, few: _Work, rest: _Work) -> Sentence:
    without = Sentence("No other commit of that side writes source.")
    if (ratio := _wear_per_line(rest).estimate) is not None:
        without = Sentence("Without them, its wear per line is {ratio:+.2f}.", ratio=ratio)
    return Sentence(
        "A few commits decide the figure for '{side}': {sha}. {without}",
        side=name,
        sha=", ".join(point.sha[:8] for point, _ in few),
        without=without,
    )


def _shared_merges(count: int) -> Iterator[Sentence]:
    if count:
        yield Sentence(
            "Merges that hold work of both sides: {count}. Each is shared out by the lines that "
            "its commits added, which narrows a difference. --all-commits measures those commits.",
            count=count,
        )
