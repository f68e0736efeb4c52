"""The large blocks of repeated code that a change brings in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from metrics.gate.change import Change, Version
from metrics.gate.results import Violation
from metrics.history.worsened import Pair, Place
from metrics.source.facts import Span
from metrics.source.findings import function_locator
from metrics.source.totals import outermost

# Clones with at most so many lines between them, such as decorators, are one copied block.
_GAP = 2


class _Copy(NamedTuple):
    """A clone that lies in no other, and its function."""

    span: Span
    place: Place


def new_clones(change: Change, pairs: Sequence[Pair], most: int) -> Iterator[Violation]:
    """Blocks of clones in changed files, whose functions had far fewer cloned lines.

    Going by functions and not by text, a clone is not new when all its copies are edited alike.
    """
    grown = _growth(change, pairs)
    blocks = [block for path in change.changed for block in _blocks(_copies(change.new, path))]
    # A copy makes a clone of its original too. The copy is the one to name.
    untouched, named = set(_untouched(pairs)), set[str]()
    for block in sorted(blocks, key=lambda block: block[0].place in untouched):
        labels = {each.span.label for each in block}
        if _new_lines(block, grown) > most and labels - named:
            named |= labels
            yield _violation(change.new, block, most)


def _untouched(pairs: Sequence[Pair]) -> Iterator[Place]:
    return (now.place for was, now in pairs if was and now and was.shape == now.shape)


def _growth(change: Change, pairs: Sequence[Pair]) -> Counter[Place]:
    """By function, how many more of its lines are in clones."""
    went = {was.place: now.place for was, now in pairs if was and now}
    grown: Counter[Place] = Counter()
    for path in change.old.clones:
        for copy in _copies(change.old, path):
            place = change.moved.get(path, path), copy.place[1]
            grown[went.get(place, place)] -= copy.span.sloc
    for path in change.new.clones:
        for copy in _copies(change.new, path):
            grown[copy.place] += copy.span.sloc
    return grown


def _new_lines(block: list[_Copy], grown: Counter[Place]) -> int:
    growth = sum(max(grown[place], 0) for place in {each.place for each in block})
    return min(growth, sum(each.span.sloc for each in block))


def _copies(version: Version, path: str) -> Iterator[_Copy]:
    if not version.clones.get(path):
        return
    function_at = function_locator(version.files[path])
    for span in outermost(version.clones[path]):
        yield _Copy(span, (path, function_at(span.first)))


def _blocks(copies: Iterator[_Copy]) -> list[list[_Copy]]:
    blocks: list[list[_Copy]] = []
    for copy in copies:
        last = blocks[-1] if blocks else []
        # Twins side by side are two blocks, or each would count the other's lines.
        is_twin = any(each.span.label == copy.span.label for each in last)
        if last and copy.span.start - last[-1].span.stop <= _GAP and not is_twin:
            last.append(copy)
        else:
            blocks.append([copy])
    return blocks


def _violation(version: Version, block: list[_Copy], most: int) -> Violation:
    largest, (path, function) = max(block, key=lambda copy: copy.span.sloc), block[0].place
    twin = version.clones[path][largest.span]
    said = f"{sum(each.span.sloc for each in block)} lines repeat {twin}, and the limit is {most}."
    return Violation("new-clone", path, block[0].span.first, block[-1].span.last, function, said)
