"""Fingerprints of statements, alike when only names and literal values differ."""

import hashlib
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from itertools import count
from typing import Any

from tree_sitter import Node

from metrics.source.facts import Span
from metrics.source.languages import PYTHON
from metrics.source.lines import span
from metrics.source.profiles import Profile
from metrics.source.syntax import Syntax, Word, text

MIN_SLOC = 3

_TYPE_CHECKING = ("TYPE_CHECKING", "typing.TYPE_CHECKING")
# Words that no token has. Names are numbered from _FIRST_NAME.
_DROPPED, _STATEMENT, _END, _CONTINUATION = 0, -1, -2, -3
_FIRST_NAME = 1 << 16


def clone_candidates(syntax: Syntax, lines: list[int], profile: Profile) -> list[Span]:
    """The statements that could be clones.

    Inner statements come first, and stand in the outer one as a fingerprint and their names. So
    each token is read once, however deep it lies.
    """
    positions, words = _shape(syntax, profile)
    grammar, found = syntax.grammar, []
    done: list[tuple[int, int, list[Word]]] = []
    for node in reversed(syntax.of(*grammar.functions, *grammar.compounds)):
        start = bisect_left(positions, node.start_byte)
        end = max(start, bisect_left(positions, node.end_byte - 0.25))
        # The blocks around a statement can end where it does, and are no part of it.
        while end > start and words[end - 1] in (_END, _DROPPED):
            end -= 1
        own, read = [], start
        while done and done[-1][0] < end:
            inner_start, inner_end, summary = done.pop()
            own += words[read:inner_start] + summary
            read = inner_end
        fingerprint, names = _fingerprint(own + words[read:end], grammar.language)
        done.append((start, end, [fingerprint, *names]))
        place = span(f"{fingerprint:x}", lines, node, node)
        if place.stop - place.start >= MIN_SLOC and not _is_for_type_checkers(node):
            found.append(place)
    return found[::-1]


def _shape(syntax: Syntax, profile: Profile) -> tuple[list[float], list[Word]]:
    """The tokens that matter, with marks for Python's layout between them, and their places."""
    is_python = syntax.grammar is PYTHON
    dropped = [node.start_byte for node in syntax.lone_strings] if is_python else []
    marks = list(_layout(syntax, set(dropped), profile)) if is_python else []
    if profile.clones_ignore_punctuation:
        dropped += _idle_punctuation(syntax)
    words = _words(syntax, dropped)
    positions = [*syntax.starts, *(position for position, _ in marks)]
    words += [mark for _, mark in marks]
    order = sorted(range(len(words)), key=positions.__getitem__)
    return sorted(positions), list(map(words.__getitem__, order))


def _words(syntax: Syntax, dropped: list[int]) -> list[Word]:
    false, true = (syntax.vocabulary.id(kind) for kind in ("false", "true"))
    words = [true if word == false else word for word in syntax.words]
    for offset in dropped:
        index = bisect_left(syntax.starts, offset)
        # One that stands inside a string is no token.
        if syntax.starts[index : index + 1] == [offset]:
            words[index] = _DROPPED
    return words


def _layout(syntax: Syntax, dropped: set[int], profile: Profile) -> Iterator[tuple[float, int]]:
    for block, statements in syntax.blocks[1:]:
        for statement in statements:
            if (start := statement.start_byte) not in dropped:
                yield start - 0.25, _STATEMENT
        yield block.end_byte - 0.5, _END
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
    commas, closers, ends = ids(",", named=False), ids(*")]}", named=False), ids(";", named=False)
    for start, word, following in zip(starts, words, [*words[1:], 0], strict=False):
        if word in ends or (word in commas and following in closers):
            yield start


def _fingerprint(words: list[Word], language: str) -> tuple[int, list[bytes]]:
    """A hash with the names numbered by first appearance, and the names in that order."""
    kept: list[Any] = list(filter(None, words))
    names = [word for word in dict.fromkeys(kept) if type(word) is bytes]
    numbers = dict(zip(names, count(_FIRST_NAME)))
    content = array("q", map(numbers.get, kept, kept))
    digest = hashlib.blake2b(content, digest_size=8, person=language.encode()).digest()
    return int.from_bytes(digest) >> 1, names


def _is_for_type_checkers(node: Node) -> bool:
    condition = node.child_by_field_name("condition")
    return condition is not None and text(condition) in _TYPE_CHECKING
