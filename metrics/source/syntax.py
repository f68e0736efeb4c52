"""Parse a file and walk it once. Every analysis then looks up the nodes that it needs.

tree-sitter brings its own grammar, so the result does not depend on the Python that runs it.
"""

import io
import tokenize
from collections import defaultdict
from operator import attrgetter

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from metrics.source.facts import Unreadable

_PYTHON = Language(tree_sitter_python.language())
_NOT_TOKENS = frozenset({"comment", "line_continuation", "block", "module"})


class Syntax:
    """`tokens` are in source order, without comments; a string is one token, with all it holds."""

    def __init__(self, content: bytes) -> None:
        self.source = _as_utf8(content)
        self.lines = self.source.split(b"\n")
        self.root = Parser(_PYTHON).parse(self.source).root_node
        if self.root.has_error:
            raise Unreadable(f"syntax error at line {first_line(_first_error(self.root))}")
        self.tokens: list[Node] = []
        self._by_kind: dict[str, list[Node]] = defaultdict(list)
        self._walk()

    def of(self, *kinds: str) -> list[Node]:
        """All nodes of these kinds, in source order."""
        if len(kinds) == 1:
            return self._by_kind[kinds[0]]
        nodes = [node for kind in kinds for node in self._by_kind[kind]]
        return sorted(nodes, key=attrgetter("start_byte"))

    def _walk(self) -> None:
        # No recursion: a long chain of `+` nests deeper than Python's stack allows.
        pending, string_end = [self.root], 0
        while pending:
            node = pending.pop()
            kind, children = node.type, node.children
            self._by_kind[kind].append(node)
            pending += reversed(children)
            is_token = kind == "string" or not (children or kind in _NOT_TOKENS)
            if is_token and node.start_byte >= string_end:
                self.tokens.append(node)
                string_end = node.end_byte


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    return node.end_point[0] + 1


def text(node: Node) -> str:
    return (node.text or b"").decode()


def parts(node: Node) -> list[Node]:
    """A node's named children, without comments."""
    return [child for child in node.named_children if not child.is_extra]


def field(node: Node, name: str) -> Node:
    """A child that the grammar guarantees."""
    child = node.child_by_field_name(name)
    assert child is not None, f"{node.type} has no {name}"
    return child


def unwrapped(node: Node) -> Node:
    while node.type == "parenthesized_expression":
        node = parts(node)[0]
    return node


def string_prefix(string: Node) -> str:
    return text(string.children[0]).rstrip("'\"").lower()


def is_lone_string(statement: Node) -> bool:
    """Whether a statement is a docstring, or any other plain string that stands alone."""
    if statement.type != "expression_statement" or statement.child_count != 1:
        return False
    value = statement.children[0]
    return value.type == "string" and not set(string_prefix(value)) & set("bft")


def _as_utf8(content: bytes) -> bytes:
    content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        return content.decode(encoding).encode()
    except (SyntaxError, UnicodeError, LookupError) as error:
        raise Unreadable("not text in UTF-8 or in the encoding that it declares") from error


def _first_error(node: Node) -> Node:
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node
