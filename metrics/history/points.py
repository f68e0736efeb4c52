"""Each commit's figures and cost."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from metrics.history.replay import Step
from metrics.history.repository import Commit
from metrics.history.results import Point, Rates
from metrics.history.selection import Selection
from metrics.history.states import State
from metrics.source.results import Figures
from metrics.stats.estimates import Estimate
from metrics.stats.trends import trend

DAY = 86_400

_YEAR = 365.25 * DAY
# A slope over less time than this says nothing about a year.
_SHORTEST_SPAN = 30 * DAY
_ADDED = ("sloc", "worn_lines", "eroded_mass")
_SHOWN = (
    *("sloc", "erosion", "verbosity", "sound_share", "maintainability"),
    *("eroded_mass", "clone_lines", "worn_lines"),
)


def point_of(
    commit: Commit, state: State, before: State | None, step: Step, chosen: Selection
) -> Point:
    baseline = chosen.baselines[commit.sha]
    reason = state.why_unknown(before) or state.why_doubtful(before)
    figures: dict[str, Any] = {}
    if reason is None:
        figures = {name: getattr(state.figures, name) for name in _SHOWN}
        figures["test_sloc"] = state.test_sloc
        reason = None if state.figures.sloc else "there is no source"
    if before and _is_comparable(before, state):
        # In a sample, the step holds more than the commit that was listed.
        if commit.sha in chosen.ignored and baseline == commit.parent:
            step = Step(step.tree, state.figures, None)
        figures |= _added(before.figures, step, state.figures)
    return Point(
        sha=commit.sha,
        date=datetime.fromtimestamp(min(commit.time, 1 << 37), UTC).isoformat(),
        author=commit.people[0],
        subject=commit.subject,
        tag=chosen.tags.get(commit.sha),
        on_main_line=commit.sha in chosen.main,
        compared_with=baseline,
        skipped=state.skipped,
        unparsed_lines=sum(file.lines for file in state.unparsed),
        reason=reason,
        **figures,
    )


def _is_comparable(before: State, after: State) -> bool:
    """With the same files unread on both sides, a difference is still true of the others."""
    is_doubtful = after.why_doubtful(before) or before.why_doubtful(after)
    return before.unread.keys() == after.unread.keys() and not is_doubtful


def _added(before: Figures, step: Step, after: Figures) -> dict[str, Any]:
    start = step.reformatted or before
    added = {f"{name}_added": getattr(after, name) - getattr(start, name) for name in _ADDED}
    shift = (start.sound_share or 0) - (before.sound_share or 0) if before.sloc else 0
    return added | {"lines_written": step.lines_written, "layout_shift": shift}


def steady_shares(points: Iterable[Point]) -> dict[str, float]:
    """The known sound shares of commits in a row, less what changes of layout did to them."""
    shares, shift = {}, 0.0
    for point in points:
        shift += point.layout_shift
        if point.sound_share is not None:
            shares[point.sha] = point.sound_share - shift
    return shares


def rates(line: Sequence[Commit], points: Mapping[str, Point]) -> Rates:
    """The slopes of the sound share. `line` has every commit in order, measured or not."""
    shares = steady_shares(filter(None, (points.get(commit.sha) for commit in line)))
    known = [(n, commit) for n, commit in enumerate(line) if commit.sha in shares]
    times = [commit.time for _, commit in known]
    by_time = Estimate(None, None, None, len(known))
    if times and max(times) - min(times) >= _SHORTEST_SPAN:
        by_time = trend((commit.time, shares[commit.sha]) for _, commit in known).scaled(_YEAR)
    by_commit = trend((n, shares[commit.sha]) for n, commit in known).scaled(100)
    return Rates(by_commit, by_time, span=known[-1][0] - known[0][0] if known else 0)
