"""Find the inputs of a JavaScript or TypeScript test, and what could stand in their place."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from sabotage.languages.observing_edges import number_edges, string_edges
from sabotage.languages.trees.source import text_of, walk

RECORDER = "__observing"

_PLACES = ("arguments", "array", "pair", "variable_declarator", "for_in_statement", "as_expression")
_EXPECTED = re.compile(r"(?i)expect|want|^(output|result)$")
_NO_INPUT = re.compile(r"(require|import|setTimeout|Symbol|t\.test|(jest|vi|console)\.\w+)$")
_NEAR = ("emptied", "cut", "padded", "nested")
_KEYS = ("with a __proto__ key", "with a constructor key")
_VALUES = ("string", "number", "object", "array", "true", "false", "null", "undefined")


def inputs_of(body: Node, checkers: Collection[str]) -> list[tuple[Node, list[str]]]:
    """Each input in a test's function, with its edges. `checkers` are the names that assert."""
    declared = {text_of(n.named_children[0]) for n in walk(body) if n.type == "variable_declarator"}
    found = [node for node in _reached(body, checkers) if _is_input(node, declared, checkers)]
    strings = [text_of(node) for node in found if node.type == "string"]
    return [(node, _edges(node, strings)) for node in found]


def _reached(node: Node, checkers: Collection[str]) -> Iterator[Node]:
    """The nodes inside one, without expected values, messages, types and paths of modules."""
    yield node
    inner = node.named_children
    if node.type == "call_expression":
        inner = _reached_in_call(node, checkers)
    elif node.type in ("pair", "variable_declarator"):
        value = node.child_by_field_name("value")
        inner = [value] if value and not _EXPECTED.search(text_of(inner[0])) else []
    for each in inner:
        yield from _reached(each, checkers)


def _reached_in_call(call: Node, checkers: Collection[str]) -> list[Node]:
    called, given = call.named_children[0], call.named_children[-1].named_children
    if _root(called) in checkers:
        is_matcher = "(" in text_of(called)
        return [called] if is_matcher else given[:1]
    if _NO_INPUT.match(text_of(called)):
        return [each for each in given if "function" in each.type]
    return call.named_children


def _root(called: Node) -> str:
    return re.split(r"[^\w$]", text_of(called).removeprefix("t."), maxsplit=1)[0]


def _is_input(node: Node, declared: Collection[str], checkers: Collection[str]) -> bool:
    place = node.parent
    if place is None or place.parent is None or place.type not in _PLACES:
        return False
    if place.type == "arguments" and _root(place.parent) in checkers:
        return False
    # A name from outside the test, or of a loop, often holds a table's entry.
    is_name = place.type == "arguments" and re.fullmatch(r"[a-z][\w.]*", text_of(node))
    return node.type in _VALUES or bool(is_name and _root(node) not in declared)


def _edges(node: Node, strings: list[str]) -> list[str]:
    text = text_of(node)
    if node.type == "string":
        return [*string_edges(text, strings), "null", "undefined", "[]", "{}"]
    if node.type == "number":
        return [*number_edges(text), "null", "undefined"]
    if node.type in ("true", "false", "null", "undefined"):
        return ["true", "false", "null", "undefined", "0", '""', "[]", "{}"]
    ways = [*_NEAR, *(() if node.type == "array" else _KEYS)]
    if text in ("[]", "{}"):
        ways = ways[2:]
    return [*(f'{RECORDER}.near("{how}", {text})' for how in ways), "null", "undefined", "[]", "{}"]
