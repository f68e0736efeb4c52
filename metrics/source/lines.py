"""Source lines: those on which a token starts, less docstrings."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from zlib import crc32

from tree_sitter import Node

from metrics.source.facts import Span, Stretch
from metrics.source.languages import PYTHON
from metrics.source.syntax import Syntax, first_line, last_line, string_prefix

_MARK = 8


def code_lines(syntax: Syntax) -> list[int]:
    ends = accumulate(len(line) + 1 for line in syntax.lines)
    tokens_before = [0, *(bisect_left(syntax.starts, end) for end in ends)]
    lines = [n for n, (before, after) in enumerate(pairwise(tokens_before), 1) if after > before]
    return _as_python_counts(syntax, set(lines)) if syntax.grammar is PYTHON else lines


def _as_python_counts(syntax: Syntax, lines: set[int]) -> list[int]:
    for string in syntax.of("string"):
        has_prefix = syntax.source[string.start_byte] not in b"'\""
        is_template = has_prefix and set(string_prefix(string)) & set("ft")
        if is_template and first_line(string) != last_line(string):
            lines.update(_lines_with_fields(string))
    docstrings = (first_line(node) for node in syntax.lone_strings if stands_alone(syntax, node))
    return sorted(lines.difference(docstrings))


def line_marks(lines: Iterable[bytes]) -> str:
    """A short hash of each line without its white space, all in one string to keep facts small."""
    return "".join([f"{crc32(b''.join(line.split())):08x}" for line in lines])


def split_marks(marks: str) -> list[str]:
    return [marks[start : start + _MARK] for start in range(0, len(marks), _MARK)]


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
