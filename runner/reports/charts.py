"""The kinds of chart, as plain data. `render.charts` draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from metrics.stats.estimates import Estimate
from runner.reports.document import Chart


class Mark(NamedTuple):
    """A point that says what it is, and leads to the evidence `link`. Its `y` may be unknown."""

    x: float
    y: float | None
    says: str
    link: str | None = None


class Series(NamedTuple):
    """One run's mean at each checkpoint, and a mark for each of its trials there."""

    name: str
    means: Mapping[int, Estimate]
    marks: Sequence[Mark]


@dataclass(frozen=True)
class CurveChart(Chart):
    """A figure from 0 to 1 by checkpoint, for one run or several, beside their baselines.

    It is `by_progress` where its `trajectories` differ in length, and are stretched to the longest.
    """

    series: Sequence[Series]
    baselines: Mapping[str, Mapping[int, Estimate]]
    is_percent: bool
    trajectories: int
    by_progress: bool


Outcome = Literal["passes", "fails", "broke", "skipped", "no result"]


class Stretch(NamedTuple):
    """Neighbouring tests with one outcome, from position `start` up to `stop`."""

    outcome: Outcome
    start: int
    stop: int


class OutcomeRow(NamedTuple):
    checkpoint: int
    link: str
    says: str
    stretches: Sequence[Stretch]


@dataclass(frozen=True)
class OutcomeChart(Chart):
    """One trial's tests by checkpoint, so that a regression stands out."""

    tests: int
    rows: Sequence[OutcomeRow]


class DefectSpan(NamedTuple):
    """A defect, from the checkpoint after which it was planted to the one that repaired it."""

    name: str
    verdict: str
    planted_after: int
    repaired_at: int | None
    says: str
    link: str


@dataclass(frozen=True)
class TimelineChart(Chart):
    """One trial's defects over its turns, of which the last is the `revelation`."""

    defects: Sequence[DefectSpan]
    revelation: int


class MatrixRow(NamedTuple):
    """A defect, with an outcome for each guard."""

    name: str
    link: str
    is_missed: bool
    outcomes: Sequence[str]


@dataclass(frozen=True)
class MatrixChart(Chart):
    """An audit's defects by its guards."""

    guards: Sequence[str]
    rows: Sequence[MatrixRow]


class NamedValue(NamedTuple):
    name: str
    value: float
    says: str
    link: str


@dataclass(frozen=True)
class DifferenceChart(Chart):
    """Two runs' difference in each trajectory, and the mean. `favoured` names the first run."""

    differences: Sequence[NamedValue]
    mean: Estimate
    form: str
    favoured: str
    more_is_better: bool


@dataclass(frozen=True)
class BarChart(Chart):
    bars: Sequence[NamedValue]
    axis: str


class CostPoint(NamedTuple):
    name: str
    cost: Estimate
    quality: Estimate


@dataclass(frozen=True)
class CostChart(Chart):
    """Each arm's quality, as a share, against its dollars a trial."""

    arms: Sequence[CostPoint]


class CommitMark(NamedTuple):
    when: datetime
    value: float | None
    is_costly: bool
    says: str
    link: str


@dataclass(frozen=True)
class HistoryChart(Chart):
    """A figure over a repository's commits, with marks on some of them."""

    line: Sequence[tuple[datetime, float | None]]
    marks: Sequence[CommitMark]
    is_percent: bool
