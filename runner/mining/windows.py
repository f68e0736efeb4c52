"""Walk back along a history, and find runs of amendments that each have new tests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from metrics.wording import counted
from runner.mining.amendments import Amendment, Analyst
from runner.mining.commits import Commit, cuts
from runner.mining.project import Project
from runner.mining.results import LeftOut
from runner.mining.suite_runs import SuiteRuns, in_parallel
from runner.progress import Progress

# Below this share of passing tests, a commit's suite does not work on this machine.
_USABLE = 0.75
# After so many such commits in a row, older ones will not work either.
_MOST_UNUSABLE = 5


@dataclass
class WindowFinder:
    """The search in one stretch of commits, newest first.

    A commit that cannot end an amendment is passed over, and so joins the amendment after it.
    """

    project: Project
    runs: SuiteRuns
    commits: Sequence[Commit]
    size: int
    progress: Progress
    left_out: list[LeftOut] = field(default_factory=list)
    _unusable: int = 0
    _unsteady: set[str] = field(default_factory=set)

    def windows(self, length: int) -> Iterator[list[Amendment]]:
        """Runs of so many amendments, oldest first in each. The last run may be shorter."""
        spans = list(pairwise(cuts(self.commits, self.size)))
        while chosen := self._fill([], spans, length):
            amendments = self._analyse(chosen)
            while barren := [
                s for s, a in zip(chosen, amendments[::-1], strict=True) if not a.found.new
            ]:
                for span in barren:
                    self._leave_out(span, "none of their new tests is steady and fair")
                chosen = self._fill([s for s in chosen if s not in barren], spans, length)
                amendments = self._analyse(chosen)
            if amendments:
                yield amendments

    def _fill(
        self, chosen: list[tuple[int, int]], spans: list[tuple[int, int]], length: int
    ) -> list[tuple[int, int]]:
        """Take spans, each a tip and the commit before it, until so many have a new test."""
        while len(chosen) < length and spans and self._unusable < _MOST_UNUSABLE:
            batch = spans[: length - len(chosen)]
            del spans[: len(batch)]
            for span, problem in zip(batch, in_parallel(self._problem, batch), strict=True):
                is_unusable = problem is not None and problem.startswith("the suite")
                self._unusable = self._unusable + 1 if is_unusable else 0
                if problem:
                    self._leave_out(span, problem)
                else:
                    chosen.append(span)
        if spans and self._unusable >= _MOST_UNUSABLE:
            self._leave_out((spans[0][0], 0), "they are older than the suites that work here")
            spans.clear()
        return chosen

    def _problem(self, span: tuple[int, int]) -> str | None:
        tip, before = (self.commits[place].sha for place in span)
        tests, after = self.runs.own(tip)
        if after.results.passing_share < _USABLE:
            return f"the suite does not pass there ({after.results.complaint})"
        if after.results.passed <= self.runs.run(before, tests).results.passed:
            return "no test fails before them and passes after"
        return None

    def _analyse(self, chosen: Sequence[tuple[int, int]]) -> list[Amendment]:
        if not chosen:
            return []
        self.progress.note(f"Finding what the tests of {counted(len(chosen), 'amendment')} need.")
        places = [chosen[-1][1], *(tip for tip, _ in reversed(chosen))]
        analyst = Analyst(self.project, self.runs, self.commits[places[0]].sha, self._unsteady)
        stretches = [self.commits[first : last + 1] for first, last in pairwise(places)]
        return analyst.amendments(stretches)

    def _leave_out(self, span: tuple[int, int], reason: str) -> None:
        commits = [each.sha for each in self.commits[span[1] + 1 : span[0] + 1]]
        self.left_out.append(LeftOut(reason=reason, commits=tuple(commits)))
        self.progress.note(f"No amendment ends at {commits[-1][:8]}: {reason}.")
