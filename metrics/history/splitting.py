"""Set one group of commits beside the others."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time

from metrics.errors import MeasureError
from metrics.history.lineage import Lineage
from metrics.history.points import rates
from metrics.history.repository import Commit
from metrics.history.results import Point, Side, Split

CAVEAT = (
    "This is an association only. The two sides also differ in their tasks, their size and their "
    "time, and any of those could explain a difference."
)


def people_pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as error:
        raise MeasureError(f"'{text}' is no regular expression ({error}).") from error


@dataclass(frozen=True)
class Splitter:
    """The maker of a split's two sides.

    `line` is the main line, which `lineage` followed. `commits` may have others too.
    """

    commits: Sequence[Commit]
    line: Sequence[Commit]
    points: Mapping[str, Point]
    lineage: Lineage

    def at(self, day: date) -> Split:
        moment = datetime.combine(day, time(), UTC).timestamp()
        before = {commit.sha for commit in self.commits if commit.time < moment}
        return self._split((f"before {day}", f"from {day}"), before, by_date=True)

    def by(self, people: re.Pattern[str]) -> Split:
        matching = {each.sha for each in self.commits if any(map(people.search, each.people))}
        return self._split((f"matching {people.pattern}", "the others"), matching, by_date=False)

    def _split(self, names: tuple[str, str], chosen: set[str], *, by_date: bool) -> Split:
        others = {commit.sha for commit in self.commits} - chosen
        sides = self._side(names[0], chosen, by_date), self._side(names[1], others, by_date)
        return Split(CAVEAT, sides)

    def _side(self, name: str, shas: set[str], by_date: bool) -> Side:
        own = [point for sha, point in self.points.items() if sha in shas]
        steps = {step: commit for step, commit in enumerate(self.line) if commit.sha in shas}
        # Lines are followed on the main line, where a merge would get a branch's credit.
        has_rework = by_date or len(self.line) == len(self.commits)
        side = Side(
            name,
            commits=len(shas),
            early_rework=self.lineage.rework(steps) if has_rework else None,
            rate=rates(list(steps.values()), self.points) if by_date else None,
        )
        return _with_sums(side, own)


def _with_sums(side: Side, points: Sequence[Point]) -> Side:
    wear = [point.worn_lines_added for point in points if point.worn_lines_added is not None]
    if not wear:
        return side
    return replace(
        side,
        compared=len(wear),
        sloc_added=sum(point.sloc_added or 0 for point in points),
        worn_lines_added=sum(wear),
        eroded_mass_added=math.fsum(point.eroded_mass_added or 0 for point in points),
        share_adding_wear=sum(lines > 0 for lines in wear) / len(wear),
    )
