"""Each commit's figures and cost. Code that cannot be read must never look like an improvement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from metrics.history.repository import Commit
from metrics.history.results import Point, Rates
from metrics.history.selection import Selection
from metrics.source.results import Figures, Skipped
from metrics.source.tree import Tree
from metrics.stats.estimates import Estimate
from metrics.stats.trends import trend

MAX_UNREAD_SHARE = 0.01
DAY = 86_400

_YEAR = 365.25 * DAY
# A slope over less time than this says nothing about a year.
_SHORTEST_SPAN = 30 * DAY
_SHOWN = (
    *("sloc", "erosion", "verbosity", "sound_share", "maintainability"),
    *("eroded_mass", "clone_lines", "worn_lines"),
)


@dataclass(frozen=True)
class State:
    """The figures of a tree at one commit."""

    figures: Figures
    test_sloc: int | None
    skipped: tuple[Skipped, ...]

    @classmethod
    def of(cls, tree: Tree) -> "State":
        figures = tree.totals.figures()
        return cls(figures, tree.test_sloc, tree.skipped(figures.sloc))

    @property
    def unread(self) -> dict[str, Skipped]:
        return {file.path: file for file in self.skipped if not file.is_test}

    def why_unknown(self, before: "State | None") -> str | None:
        unread = self.unread
        new = [file for path, file in unread.items() if before and path not in before.unread]
        shares = [1 if file.share is None else file.share for file in unread.values()]
        if not new and sum(shares) <= MAX_UNREAD_SHARE:
            return None
        file = (new or list(unread.values()))[0]
        more = f", and {len(unread) - 1} more" if len(unread) > 1 else ""
        return f"the analyser cannot read {file.path} ({file.reason}){more}"


def point_of(commit: Commit, states: Mapping[str, State], chosen: Selection) -> Point:
    baseline = chosen.baselines[commit.sha]
    state, before = states[commit.sha], states.get(baseline or "")
    reason = state.why_unknown(before)
    figures: dict[str, Any] = {}
    if reason is None:
        figures = {name: getattr(state.figures, name) for name in _SHOWN}
        figures["test_sloc"] = state.test_sloc
        reason = None if state.figures.sloc else "there is no source"
    # With the same files unread on both sides, a difference is still true of the others.
    if before and before.unread.keys() == state.unread.keys():
        for name in ("sloc", "worn_lines", "eroded_mass"):
            figures[f"{name}_added"] = getattr(state.figures, name) - getattr(before.figures, name)
    return Point(
        sha=commit.sha,
        date=datetime.fromtimestamp(min(commit.time, 1 << 37), UTC).isoformat(),
        author=commit.people[0],
        subject=commit.subject,
        tag=chosen.tags.get(commit.sha),
        on_main_line=commit.sha in chosen.main,
        compared_with=baseline,
        skipped=state.skipped,
        reason=reason,
        **figures,
    )


def rates(line: Sequence[Commit], points: Mapping[str, Point]) -> Rates:
    """The slopes of the sound share. `line` has every commit in order, measured or not."""
    shares = {sha: point.sound_share for sha, point in points.items()}
    known = [(n, commit) for n, commit in enumerate(line) if shares.get(commit.sha) is not None]
    times = [commit.time for _, commit in known]
    by_time = Estimate(None, None, None, len(known))
    if times and max(times) - min(times) >= _SHORTEST_SPAN:
        by_time = trend((commit.time, shares[commit.sha]) for _, commit in known).scaled(_YEAR)
    by_commit = trend((n, shares[commit.sha]) for n, commit in known).scaled(100)
    return Rates(by_commit, by_time, span=known[-1][0] - known[0][0] if known else 0)
