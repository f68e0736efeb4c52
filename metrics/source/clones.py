"""Fingerprints of statements, alike when only names and literal values differ."""

import hashlib
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import count
from typing import Any

from tree_sitter import Node

from metrics.source.facts import Span
from metrics.source.languages import PYTHON
from metrics.source.lines import span
from metrics.source.profiles import Profile
from metrics.source.ranges import OffsetSums
from metrics.source.syntax import Syntax, Word

MIN_SLOC = 3
# With braces and types, a getter or one wrapped call has three lines. So more is asked there.
MIN_STATEMENTS, MIN_TOKENS = 3, 75

# Words that no token has. Names are numbered from _FIRST_NAME.
_DROPPED, _STATEMENT, _END, _CONTINUATION = 0, -1, -2, -3
_FIRST_NAME = 1 << 16


def clone_candidates(syntax: Syntax, lines: list[int], profile: Profile) -> list[Span]:
    """The statements that could be clones.

    Inner statements come first. Those that hold others stand in the outer one as a fingerprint and
    their names, so a token is read at most twice, however deep it lies.
    """
    grammar, starts, found = syntax.grammar, syntax.starts, []
    marks, words = _shape(syntax, profile)
    fingerprint_of = _Fingerprinter(syntax)
    size = _Size(syntax, lines, words)
    done: list[tuple[int, int, list[Word]]] = []
    following = len(syntax.source)
    for node in reversed(syntax.of(*grammar.functions, *grammar.compounds)):
        first, last = node.byte_range
        start = bisect_left(starts, first) + bisect_right(marks, first)
        end = max(start, bisect_left(starts, last) + bisect_left(marks, last))
        # The blocks around a statement can end where it does, and are no part of it.
        while end > start and words[end - 1] in (_END, _DROPPED):
            end -= 1
        place = size.place_of(node, start, end)
        is_innermost, following = following >= last, first
        if is_innermost and not place:
            continue
        fingerprint, names = fingerprint_of(_summarised(words, start, end, done))
        if not is_innermost:
            done.append((start, end, [fingerprint, *names]))
        if place:
            found.append(Span(f"{fingerprint:x}", *place[1:]))
    return found[::-1]


def _summarised(
    words: list[Word], start: int, end: int, done: list[tuple[int, int, list[Word]]]
) -> list[Word]:
    """A statement's words, with the summaries of those within it taken off `done`."""
    own: list[Word] = []
    while done and done[-1][0] < end:
        inner_start, inner_end, summary = done.pop()
        own += words[start:inner_start] + summary
        start = inner_end
    return own + words[start:end]


class _Size:
    """The judge of whether a statement is large enough to be a clone."""

    def __init__(self, syntax: Syntax, lines: list[int], words: list[Word]) -> None:
        self._grammar, self._lines, self._words = syntax.grammar, lines, words
        kinds = () if syntax.grammar is PYTHON else syntax.vocabulary.statements
        self._statements = OffsetSums.of(syntax.of(*kinds))

    def place_of(self, node: Node, start: int, end: int) -> Span | None:
        """A statement's lines if it is large enough. `start` and `end` bound its words."""
        place = span("", self._lines, node, node)
        if place.sloc < MIN_SLOC or self._grammar.is_idiom(node):
            return None
        is_enough = (
            self._grammar is PYTHON
            or self._statements.between(node.start_byte + 1, node.end_byte) >= MIN_STATEMENTS
            or end - start - self._words[start:end].count(_DROPPED) >= MIN_TOKENS
        )
        return place if is_enough else None


def _shape(syntax: Syntax, profile: Profile) -> tuple[list[int], list[Word]]:
    """The offsets of Python's marks of layout, and the tokens that matter with those among them."""
    is_python, starts = syntax.grammar is PYTHON, syntax.starts
    dropped = [node.start_byte for node in syntax.lone_strings] if is_python else []
    marks = sorted(_layout(syntax, set(dropped), profile)) if is_python else []
    if profile.clones_ignore_punctuation:
        dropped += _idle_punctuation(syntax)
    words = _without(syntax, dropped)
    merged: list[Word] = []
    read = 0
    for offset, mark in marks:
        index = bisect_left(starts, offset, read)
        merged += words[read:index]
        merged.append(mark)
        read = index
    return [offset for offset, _ in marks], merged + words[read:]


def _without(syntax: Syntax, dropped: list[int]) -> list[Word]:
    words = syntax.words.copy()
    for offset in dropped:
        index = bisect_left(syntax.starts, offset)
        # One that stands inside a string is no token.
        if syntax.starts[index : index + 1] == [offset]:
            words[index] = _DROPPED
    return words


def _layout(syntax: Syntax, dropped: set[int], profile: Profile) -> Iterator[tuple[int, int]]:
    for block, statements in syntax.blocks[1:]:
        for statement in statements:
            if (start := statement.start_byte) not in dropped:
                yield start, _STATEMENT
        yield block.end_byte, _END
    if not profile.clones_ignore_punctuation:
        yield from ((node.start_byte, _CONTINUATION) for node in syntax.of("line_continuation"))


def _idle_punctuation(syntax: Syntax) -> Iterator[int]:
    words, starts, ids = syntax.words, syntax.starts, syntax.vocabulary.ids
    bare_tuple_follows = ids("return", "yield", "=", "for", "in", named=False)
    groups = syntax.of("parenthesized_expression") + [
        node
        for node in syntax.of("tuple", "tuple_pattern")
        if words[bisect_left(starts, node.start_byte) - 1] in bare_tuple_follows
    ]
    for group in groups:
        yield from (group.start_byte, group.end_byte - 1)
    for bare in syntax.of("expression_list"):
        if syntax.source[bare.end_byte - 1] == ord(","):
            yield bare.end_byte - 1
    closers, ends, last = ids(*")]}", named=False), ids(";", named=False), len(words) - 1
    for index in syntax.indices(",", ";"):
        if words[index] in ends or (index < last and words[index + 1] in closers):
            yield starts[index]


class _Fingerprinter:
    """The maker of a hash with the names numbered by first appearance, and of those names."""

    def __init__(self, syntax: Syntax) -> None:
        self._false, self._true = map(syntax.vocabulary.id, ("false", "true"))
        self._language = syntax.grammar.language.encode()

    def __call__(self, words: list[Word]) -> tuple[int, list[bytes]]:
        kept: list[Any] = list(filter(None, words))
        names = list(dict.fromkeys(filter(bytes.__instancecheck__, kept)))
        numbers = dict(zip(names, count(_FIRST_NAME)))
        numbers[self._false] = self._true
        content = array("q", list(map(numbers.get, kept, kept)))
        digest = hashlib.blake2b(content, digest_size=8, person=self._language).digest()
        return int.from_bytes(digest) >> 1, names
