"""Take Rust's unit tests out of the file that they test, where Rust keeps them."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from metrics.source.parsing import parse
from metrics.source.syntax import Syntax, text

_FOR_TESTS = re.compile(r"#\[cfg\((test\)|all\((\w+, *)*test\b)")
_MOST_ATTRIBUTES = 10


def without_test_modules(syntax: Syntax) -> Syntax:
    source, holes = bytearray(syntax.source), syntax.holes
    for place in _test_modules(syntax):
        source[place] = re.sub(rb"[^\n]", b" ", source[place])
        holes = [hole for hole in holes if not place.start <= hole.start < place.stop]
    if (rest := bytes(source)) == syntax.source:
        return syntax
    return Syntax(rest, parse(rest, syntax.grammar), syntax.grammar, holes)


def _test_modules(syntax: Syntax) -> Iterator[slice]:
    for attribute in syntax.of("attribute_item"):
        item = _item_of(attribute) if _FOR_TESTS.match(text(attribute)) else None
        if item and item.type == "mod_item":
            yield slice(attribute.start_byte, item.end_byte)


def _item_of(attribute: Node) -> Node | None:
    """What an attribute stands above, past further attributes and comments."""
    node = attribute.next_named_sibling
    for _ in range(_MOST_ATTRIBUTES):
        if node and (node.type == "attribute_item" or node.is_extra):
            node = node.next_named_sibling
    return node
