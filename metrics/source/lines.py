"""Source lines: those on which a token starts, less docstrings."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from metrics.source.syntax import Syntax, first_line, is_lone_string, last_line, string_prefix


def code_lines(syntax: Syntax) -> list[int]:
    lines = {first_line(token) for token in syntax.tokens}
    for string in syntax.of("string"):
        if first_line(string) != last_line(string) and set(string_prefix(string)) & set("ft"):
            lines.update(_lines_with_fields(string))
    for statement in syntax.of("expression_statement"):
        if is_lone_string(statement) and stands_alone(syntax, statement):
            lines.discard(first_line(statement))
    return sorted(lines)


def between(lines: list[int], first: int, last: int) -> list[int]:
    return lines[bisect_left(lines, first) : bisect_right(lines, last)]


def stands_alone(syntax: Syntax, node: Node) -> bool:
    """Whether nothing, not even a comment, shares the node's first or last line."""
    (start_row, start_column), (end_row, end_column) = node.start_point, node.end_point
    around = syntax.lines[start_row][:start_column] + syntax.lines[end_row][end_column:]
    return not around.strip()


def _lines_with_fields(f_string: Node) -> Iterator[int]:
    """Since Python 3.12, an f-string's braces, fields and closing quote are tokens too."""
    yield last_line(f_string)
    pending = list(f_string.children)
    while pending:
        node = pending.pop()
        if node.type not in ("string_content", "string_end", "escape_sequence", "comment"):
            yield first_line(node)
        if node.type != "string":
            pending += node.children
