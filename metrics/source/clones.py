"""Fingerprints of statements, alike when only names and literal values differ."""

import hashlib
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from metrics.source.facts import Span
from metrics.source.lines import between
from metrics.source.profiles import Profile
from metrics.source.syntax import Syntax, first_line, is_lone_string, last_line, parts, text

MIN_SLOC = 3

_CANDIDATES = (
    *("function_definition", "if_statement", "for_statement", "while_statement"),
    *("with_statement", "try_statement", "match_statement"),
)
_TYPE_CHECKING = ("TYPE_CHECKING", "typing.TYPE_CHECKING")


def clone_candidates(syntax: Syntax, lines: list[int], profile: Profile) -> Iterator[Span]:
    shape = sorted([*_layout(syntax), *_words(syntax, profile)])
    positions = [position for position, _ in shape]
    words = [word for _, word in shape]
    for node in syntax.of(*_CANDIDATES):
        first, last = first_line(node), last_line(node)
        if len(between(lines, first, last)) >= MIN_SLOC and not _is_for_type_checkers(node):
            start = bisect_left(positions, _position(node.start_byte))
            end = bisect_left(positions, _position(node.end_byte) - 1)
            # The blocks around a statement can end where it does, and are no part of it.
            while words[end - 1] == "<end>":
                end -= 1
            yield Span(_fingerprint(words[start:end]), first, last)


def _position(offset: int) -> int:
    """Leaves room before a token for the marks that close (-2) and open (-1) a statement."""
    return offset * 3


def _layout(syntax: Syntax) -> Iterator[tuple[int, str | bytes]]:
    for block in syntax.of("block"):
        for statement in parts(block):
            if not is_lone_string(statement):
                yield _position(statement.start_byte) - 1, "<statement>"
        yield _position(block.end_byte) - 2, "<end>"


def _words(syntax: Syntax, profile: Profile) -> Iterator[tuple[int, str | bytes]]:
    """An identifier is given as bytes, and any other token as the name of its kind."""
    dropped = {
        node.start_byte for node in syntax.of("expression_statement") if is_lone_string(node)
    }
    tokens = syntax.tokens
    if profile.clones_ignore_punctuation:
        dropped.update(_idle_punctuation(syntax))
    else:
        tokens = tokens + syntax.of("line_continuation")
    for token in tokens:
        start, kind = token.start_byte, token.type
        if start not in dropped:
            word = syntax.source[start : token.end_byte] if kind == "identifier" else kind
            yield _position(start), "true" if kind == "false" else word


def _idle_punctuation(syntax: Syntax) -> Iterator[int]:
    for group in syntax.of("parenthesized_expression"):
        yield from (group.start_byte, group.end_byte - 1)
    for token, following in pairwise(syntax.tokens):
        if token.type == ";" or (token.type == "," and following.type in (")", "]", "}")):
            yield token.start_byte


def _fingerprint(words: list[str | bytes]) -> str:
    numbers: dict[bytes, str] = {}
    renamed = [
        word if isinstance(word, str) else numbers.setdefault(word, str(len(numbers)))
        for word in words
    ]
    return hashlib.blake2b(" ".join(renamed).encode(), digest_size=12).hexdigest()


def _is_for_type_checkers(node: Node) -> bool:
    condition = node.child_by_field_name("condition")
    return condition is not None and text(condition) in _TYPE_CHECKING
