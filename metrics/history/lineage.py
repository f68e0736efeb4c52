"""Follow each line through a series of diffs: who wrote it, and how soon it was replaced."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metrics.history.diffs import FileDiff, Hunk


@dataclass(frozen=True)
class Rework:
    """A count of the lines `written` long enough ago to tell, and of those replaced soon after."""

    share: float | None
    written: int
    rewritten: int


class _Edit(NamedTuple):
    """An edit of some lines.

    `writer` is the step that wrote its lines, if that counts. `earlier` edits lie under it.
    """

    step: int | None
    writer: int | None
    earlier: Sequence[int]


class Lineage:
    """The origin of each line, through a series of steps.

    `times` has one for each step, or None where a step's work is not to be judged.
    """

    def __init__(
        self, times: Sequence[float | None], soon: float, is_source: Callable[[str], bool]
    ) -> None:
        self._times, self._soon, self._is_source = times, soon, is_source
        # Each line holds the number of its last edit. Edit 0 is whatever came before the series.
        self._edits = [_Edit(None, None, ())]
        self._files: dict[str | None, list[int]] = {}
        self._written: Counter[int | None] = Counter()
        self._rewritten: Counter[int | None] = Counter()

    def follow(
        self, steps: Iterable[Sequence[FileDiff]], ignored: Container[int] = ()
    ) -> "Lineage":
        """Take the steps in turn. Those that are `ignored` count as changes of layout."""
        for step, diffs in enumerate(steps):
            moved = [(diff, self._files.pop(diff.old, [])) for diff in diffs]
            for diff, lines in moved:
                if self._is_source(diff.new or diff.old or ""):
                    self._patch(lines, step, diff.hunks, is_ignored=step in ignored)
                    self._files[diff.new] = lines
            self._files.pop(None, None)
        return self

    def rework(self, steps: Iterable[int] | None = None) -> Rework:
        """The early rework.

        The newest lines are left out: their time to be rewritten is not over.
        """
        known = {step: time for step, time in enumerate(self._times) if time is not None}
        deadline = max(known.values(), default=0) - self._soon
        chosen = known if steps is None else steps
        ripe = [step for step in chosen if step in known and known[step] <= deadline]
        written, rewritten = (
            sum(counts[step] for step in ripe) for counts in (self._written, self._rewritten)
        )
        return Rework(rewritten / written if written else None, written, rewritten)

    def steps_behind(self, path: str, numbers: Iterable[int]) -> set[int | None]:
        """The steps that have changed these lines, or the lines that they replaced."""
        lines = self._files.get(path, [])
        seen = {lines[number - 1] for number in numbers if number <= len(lines)}
        pending = list(seen)
        while pending:
            new = set(self._edits[pending.pop()].earlier) - seen
            seen |= new
            pending += new
        return {self._edits[edit].step for edit in seen} - {None}

    def _patch(self, lines: list[int], step: int, hunks: list[Hunk], *, is_ignored: bool) -> None:
        for start, removed, added, is_layout in hunks:
            lines += [0] * (start + removed - len(lines))
            if is_layout or is_ignored:
                lines[start : start + removed] = _spread(lines[start : start + removed], added)
            else:
                self._edit(lines, step, start, removed, added)

    def _edit(self, lines: list[int], step: int, start: int, removed: int, added: int) -> None:
        replaced = Counter(lines[start : start + removed])
        now = self._times[step]
        for edit, count in replaced.items():
            writer = self._edits[edit].writer
            then = None if writer is None else self._times[writer]
            if now is not None and then is not None and now - then <= self._soon:
                self._rewritten[writer] += count
        lines[start : start + removed] = [len(self._edits)] * added
        self._written[step] += added
        if added:
            self._edits.append(_Edit(step, step, tuple(replaced)))
        elif start:
            # A deletion leaves no line of its own, so the one above remembers it.
            above, lines[start - 1] = lines[start - 1], len(self._edits)
            self._edits.append(_Edit(step, self._edits[above].writer, (above,)))


def _spread(origins: list[int], count: int) -> list[int]:
    """Some lines' origins, over so many lines. None counts twice, so extra lines are nobody's."""
    places = {number * count // len(origins): edit for number, edit in enumerate(origins)}
    return [places.get(number, 0) for number in range(count)]
