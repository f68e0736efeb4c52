"""Source lines: those on which a token starts, less docstrings."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress, count, repeat
from operator import add, lt
from zlib import crc32

from tree_sitter import Node

from metrics.source.facts import Span, Stretch
from metrics.source.languages import PYTHON
from metrics.source.syntax import Syntax, first_line, last_line, string_prefix

_SPACE = b" \t\n\r\f\v"
# What a formatter adds, removes or swaps.
_LAYOUT = _SPACE + b",;()\\'\""


def code_lines(syntax: Syntax) -> list[int]:
    ends = map(add, accumulate(map(len, syntax.lines)), count(1))
    tokens_before = [0, *map(bisect_left, repeat(syntax.starts), ends)]
    lines = list(compress(count(1), map(lt, tokens_before, tokens_before[1:])))
    return _as_python_counts(syntax, set(lines)) if syntax.grammar is PYTHON else lines


def _as_python_counts(syntax: Syntax, lines: set[int]) -> list[int]:
    source = syntax.source
    for string in [each for each in syntax.of("string") if source[each.start_byte] not in b"'\""]:
        if first_line(string) != last_line(string) and set(string_prefix(string)) & set("ft"):
            lines.update(_lines_with_fields(string))
    docstrings = (first_line(node) for node in syntax.lone_strings if stands_alone(syntax, node))
    return sorted(lines.difference(docstrings))


def filled_lines(content: bytes) -> int:
    return sum(bool(line.strip()) for line in content.splitlines())


def line_marks(lines: Iterable[bytes]) -> str:
    """A short hash of each line without its white space, all in one string to keep facts small."""
    bare = map(bytes.translate, lines, repeat(None), repeat(_SPACE))
    return array("I", map(crc32, bare)).tobytes().hex()


def split_marks(marks: str) -> Sequence[int]:
    return array("I", bytes.fromhex(marks))


def without_layout(code: bytes) -> bytes:
    """Code less its white space, separators, parentheses and quotes."""
    return code.translate(None, _LAYOUT)


def stretch(lines: list[int], first: int, last: int) -> Stretch:
    return bisect_left(lines, first), bisect_right(lines, last)


def span(label: str, lines: list[int], first: Node, last: Node) -> Span:
    top, bottom = first_line(first), last_line(last)
    return Span(label, top, bottom, *stretch(lines, top, bottom))


def between(lines: list[int], first: int, last: int) -> list[int]:
    return lines[slice(*stretch(lines, first, last))]


def stands_alone(syntax: Syntax, node: Node) -> bool:
    """Whether nothing, not even a comment, shares the node's first or last line."""
    (start_row, start_column), (end_row, end_column) = node.start_point, node.end_point
    around = syntax.lines[start_row][:start_column] + syntax.lines[end_row][end_column:]
    return not around.strip()


def _lines_with_fields(f_string: Node) -> Iterator[int]:
    """The lines on which an f-string's tokens start.

    Since Python 3.12, an f-string's braces, fields and closing quote are tokens too.
    """
    yield last_line(f_string)
    pending = list(f_string.children)
    while pending:
        node = pending.pop()
        if node.type not in ("string_content", "string_end", "escape_sequence", "comment"):
            yield first_line(node)
        if node.type != "string":
            pending += node.children
