"""Functions and statements that add a name or a line, and no meaning."""

import re
from collections import Counter

from tree_sitter import Node

from metrics.source.rules.rule import Flagged, rule
from metrics.source.rules.shapes import body, ends_with, expression_of, only, returned
from metrics.source.syntax import field, parts, text

_OUTDATED = ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type")
_ANY_CONTAINER = re.compile(r"\b(?:[dD]ict\[\w+, |[lL]ist\[)Any\]")


def _calls_a_function(call: Node) -> bool:
    """Whether a call is of a function.

    Not a class: a function in front of one is how a package keeps it to itself.
    """
    name = text(field(call, "function")) if call.type == "call" else ""
    return name.isidentifier() and name.islower()


def _parameter_name(parameter: Node) -> str:
    return text(parts(parameter)[0] if parameter.type == "typed_parameter" else parameter)


@rule(
    "function_definition",
    example="def load(path, mode):\n    return read(path, mode)",
    near_miss="def load(path):\n    return read(path, 'rb')",
)
def pass_through(node: Node) -> Flagged:
    """The function only hands its arguments to another, which its callers could call."""
    call = returned(only(node, "return_statement"))
    if not call or not _calls_a_function(call):
        return ()
    parameters = [_parameter_name(part) for part in parts(field(node, "parameters"))]
    arguments = [text(argument) for argument in parts(field(call, "arguments"))]
    is_decorated = node.parent is not None and node.parent.type == "decorated_definition"
    is_plain = parameters[:1] not in ([], ["self"], ["cls"]) and not is_decorated
    return [node] if is_plain and parameters == arguments else ()


@rule(
    "function_definition",
    example="def area(r):\n    result = r * r\n    return result",
    near_miss="def area(r):\n    result = r * r\n    log(result)\n    return result",
)
def named_only_to_return(node: Node) -> Flagged:
    """A value that is returned on the next line needs no name."""
    statements = body(node)
    value = returned(statements[-1]) if len(statements) > 1 else None
    if not value or value.type != "identifier":
        return ()
    before = expression_of(statements[-2])
    is_plain = before.type == "assignment" and not before.child_by_field_name("type")
    is_shared = any(s.type in ("global_statement", "nonlocal_statement") for s in statements)
    if is_plain and not is_shared and text(field(before, "left")) == text(value):
        return [statements[-1]]
    return ()


@rule(
    "function_definition",
    example="def save(row):\n    write(row)\n    return",
    near_miss="def save(row):\n    if not row:\n        return\n    write(row)",
)
def final_bare_return(node: Node) -> Flagged:
    """A function returns by itself at its end."""
    last = ends_with(node, "return_statement")
    return [last] if last and not parts(last) and len(body(node)) > 1 else ()


@rule("pass_statement", example="if a:\n    go()\n    pass", near_miss="if a:\n    pass")
def needless_pass(node: Node) -> Flagged:
    """A block that has another statement, or a docstring, needs no `pass`."""
    return [node] if node.parent and len(parts(node.parent)) > 1 else ()


@rule(
    "import_from_statement",
    example="from typing import Dict, List",
    near_miss="from typing import Any, Protocol",
    needs="typing",
)
def outdated_typing(node: Node) -> Flagged:
    """`list`, `dict`, `set` and `tuple` take type arguments themselves, with no import."""
    names = node.children_by_field_name("name")
    is_typing = text(field(node, "module_name")) == "typing"
    return [name for name in names if text(name) in _OUTDATED][:1] if is_typing else ()


@rule(
    "function_definition",
    example="def merge(a: dict[str, Any], b: dict[str, Any]) -> dict[str, Any]:\n    return a | b",
    near_miss="def size(a: dict[str, Any], b: dict[str, int]) -> int:\n    return len(a | b)",
    needs="Any]",
)
def repeated_any(node: Node) -> Flagged:
    """A container of `Any` that one signature spells out three times wants a name."""
    signature = [field(node, "parameters"), *node.children_by_field_name("return_type")]
    containers = Counter(_ANY_CONTAINER.findall(" ".join(map(text, signature))))
    return [field(node, "name")] if max(containers.values(), default=0) >= 3 else ()
