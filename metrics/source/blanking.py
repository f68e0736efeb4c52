"""Blank what a grammar cannot parse, so that the rest of the file can be measured.

Nothing here knows any one form. At each error, ever larger pieces are blanked on trial, and the
first with which the parser gets further is kept. No line moves.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from metrics.source.facts import COMPLEXITY_LIMIT
from metrics.source.holes import Lines
from metrics.source.languages import PYTHON, Grammar
from metrics.source.lines import filled_lines
from metrics.source.syntax import Hole

# A file may lose so many whole lines, or this share of its lines if that is more.
_MOST_LOST_LINES, _MOST_LOST_SHARE = 10, 0.1
# The search ends after so many parses, or so many bytes parsed. It takes on no more errors.
_MOST_TRIALS, _MOST_BYTES = 1000, 16_000_000
# The errors that may share a row with the first, and the rows that a single fault may span.
_NEAR, _SHORT = 20, 2


class Attempt(NamedTuple):
    """A file's text with some `holes`, its tree, and the places at which that is still wrong."""

    source: bytes
    root: Node
    errors: Sequence[Node]
    holes: Sequence[Hole] = ()


def errors_in(root: Node) -> Iterator[Node]:
    """The innermost places at which the parser failed, in source order."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        if _is_narrow(node) or not inner:
            yield node
        else:
            pending += reversed(inner)


def without_errors(
    attempt: Attempt, grammar: Grammar, parse: Callable[[bytes], Attempt]
) -> Attempt | None:
    """The file with enough holes to parse. None if that would take too much of it."""
    if len(attempt.errors) > _MOST_TRIALS:
        return None
    trials = iter(range(min(_MOST_TRIALS, _MOST_BYTES // len(attempt.source))))
    most_lost = max(_MOST_LOST_LINES, _MOST_LOST_SHARE * filled_lines(attempt.source))
    tried: Attempt | None = attempt
    while tried and tried.errors:
        earlier = tried.holes
        small = (
            holes
            for holes in filter(None, _candidates(tried))
            if _is_small([*earlier, *holes], most_lost, grammar)
        )
        tried = _next(
            tried, (holes for holes, _ in zip(small, trials, strict=False)), grammar, parse
        )
    return tried


def _next(
    attempt: Attempt,
    candidates: Iterable[list[Hole]],
    grammar: Grammar,
    parse: Callable[[bytes], Attempt],
) -> Attempt | None:
    """The first candidate that gets past the first error or, failing that, nearer to doing so."""
    fallback = None
    for holes in candidates:
        tried = parse(_blanked(attempt.source, holes, grammar))
        tried = tried._replace(holes=[*attempt.holes, *holes])
        if _is_past(tried, attempt, holes):
            return tried
        fallback = fallback or (tried if _is_nearer(tried, attempt, holes) else None)
    return fallback


def _candidates(attempt: Attempt) -> Iterator[list[Hole]]:
    """What to try: all that the parser skipped, and then pieces around the first error."""
    lines, error = Lines(attempt.source), attempt.errors[0]
    skipped = defaultdict(list)
    for each in filter(_is_narrow, attempt.errors):
        skipped[each.start_point[0]].append(each.byte_range)
    if len(skipped) > 1 and _is_narrow(error):
        yield [hole for row, spans in skipped.items() for hole in lines.parts(row, *spans)]
    suspects = _suspects(error)
    suspects.setdefault(error.start_point[0], error.start_byte)
    likely = [
        *(lines.parts(row, *skipped[row]) for row in suspects),
        *lines.marks(sorted(suspects)),
    ]
    yield from sorted(likely, key=lambda holes: sum(len(hole.text) for hole in holes))
    for row, start in suspects.items():
        yield from lines.small_parts(row, start)
    yield from sorted((each for row in suspects for each in lines.statements(row)), key=len)


def _suspects(error: Node) -> dict[int, int]:
    """The rows in which an error's cause may lie, each with an offset to look near.

    In an error over many lines, the parts that parsed are whole nodes, and the rest are loose.
    """
    loose = [each for each in error.children if not each.child_count] if error.has_error else []
    starts = {each.start_point[0]: each.start_byte for each in reversed(loose or [error])}
    rows = sorted(starts)
    return {row: starts[row] for row in (*rows[:3], *rows[-2:])}


def _is_past(tried: Attempt, before: Attempt, holes: Sequence[Hole]) -> bool:
    """Whether all now parses, up to and with the first error and half of the holes.

    Only half, since many holes at once need not wait for one hard line among them.
    """
    first, last = (end(_suspects(before.errors[0])) for end in (min, max))
    reached = max(holes[len(holes) // 2].line - 1, last if last - first <= _SHORT else first)
    return not tried.errors or min(_suspects(tried.errors[0])) > reached


def _is_nearer(tried: Attempt, before: Attempt, holes: Sequence[Hole]) -> bool:
    """Whether a blanked row holds fewer errors, as where the parser ran several together."""
    row = holes[0].line - 1
    now, then = (sum(row in _suspects(e) for e in each.errors[:_NEAR]) for each in (tried, before))
    return now < then and holes[-1].line == holes[0].line


def _is_narrow(node: Node) -> bool:
    return node.is_error and node.start_point[0] == node.end_point[0]


def _is_small(holes: Sequence[Hole], most_lost: float, grammar: Grammar) -> bool:
    """Whether the lines that are lost whole are few, and too plain to hide a tangle."""
    lost = [hole.text for hole in holes if hole.is_whole]
    branches = re.findall(grammar.branch_words, b"\n".join(lost))
    return len(lost) <= most_lost and len(branches) < COMPLEXITY_LIMIT


def _blanked(source: bytes, holes: Sequence[Hole], grammar: Grammar) -> bytes:
    rest = bytearray(source)
    for _, start, text, is_whole in reversed(holes):
        end = start + len(text)
        rest[start:end] = b" " * len(text)
        # What is left of a line must keep its indentation.
        if not is_whole and not source[source.rfind(b"\n", 0, start) + 1 : start].strip():
            stop = len(source) if (stop := source.find(b"\n", end)) < 0 else stop
            rest[start:stop] = rest[start:stop].lstrip().ljust(stop - start)
    if grammar is PYTHON and holes[0].is_whole:
        # A block needs a statement, and this one makes its function end where it did.
        first, last = holes[0].start, holes[-1].start + len(holes[-1].text) - 1
        rest[first], rest[last] = b"()" if first < last else b"00"
    return bytes(rest)
