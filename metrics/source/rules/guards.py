"""Checks that repeat each other, or what the next line would do anyway."""

import re

from tree_sitter import Node

from metrics.source.rules.rule import Flagged, rule
from metrics.source.rules.shapes import (
    EXITS,
    alternatives,
    body,
    comparison,
    ends_with,
    following,
    only,
    otherwise,
    returned,
    same_body,
)
from metrics.source.syntax import field, text

_WALL = 4
_TYPE_OR_NONE = re.compile(r"not isinstance\(|[\w.]+ is None$")
_HANDLED = re.compile(r"except\b.*\b(OSError|IOError|FileNotFoundError|Exception)\b")
_ABSENT = re.compile(r"not (?:os\.path\.exists\(([\w.]+)\)|([\w.]+)\.exists\(\))")


def _is_guard(statement: Node | None, *exits: str) -> bool:
    if statement is None or statement.type != "if_statement" or alternatives(statement):
        return False
    return ends_with(statement, *exits) is not None


@rule(
    "if_statement",
    example="if not a:\n    return None\nif not b:\n    return None",
    near_miss="if not a:\n    return None\nif not b:\n    return 0",
)
def twin_guards(node: Node) -> Flagged:
    """Neighbouring checks that leave in the same way are one check, joined by `or`."""
    after = following(node) if _is_guard(node, *EXITS) else None
    if not after or not _is_guard(after, *EXITS) or not same_body(node, after):
        return ()
    conditions = "".join(text(field(guard, "condition")) for guard in (node, after))
    return [after] if len(conditions) <= 60 else ()


@rule(
    "function_definition",
    example="def f(a):\n" + "    if not isinstance(a, int):\n        raise TypeError\n" * _WALL,
    near_miss="def f(a):\n" + "    if a < 0:\n        raise ValueError\n" * _WALL,
    needs="raise",
)
def wall_of_checks(node: Node) -> Flagged:
    """Four or more checks of type or `None` in a row, each raising, want a table or a helper."""
    wall: list[Node] = []
    for statement in body(node) if (node.text or b"").count(b"raise") >= _WALL else ():
        is_check = _is_guard(statement, "raise_statement")
        if is_check and _TYPE_OR_NONE.match(text(field(statement, "condition"))):
            wall.append(statement)
        elif len(wall) >= _WALL:
            break
        else:
            wall = []
    return wall if len(wall) >= _WALL else ()


@rule(
    "if_statement",
    example="if not path.exists():\n    raise FileNotFoundError(path)\ntext = path.read_text()",
    near_miss="if not path.exists():\n    return ''\ntext = path.read_text()",
    needs="exists(",
)
def exists_before_open(node: Node) -> Flagged:
    """Opening a missing file raises this error by itself, or one that is handled just below."""
    absent = _ABSENT.fullmatch(text(field(node, "condition")))
    after = following(node) if absent and _is_guard(node, *EXITS) else None
    if not absent or not after:
        return ()
    path = re.escape(absent[1] or absent[2])
    opens = rf"\bopen\({path}[,)]|\b{path}\.(open|read_text|read_bytes)\("
    is_covered = "raise FileNotFoundError" in text(node) or _HANDLED.search(text(after))
    start = "".join(text(after).split("\n")[:2])
    return [node] if is_covered and re.search(opens, start) else ()


@rule(
    "if_statement",
    example="if key in ages:\n    return ages[key]\nreturn 0",
    near_miss="if key in ages:\n    return ages[key]\nreturn load(key)",
)
def manual_get(node: Node) -> Flagged:
    """Looking for a key, to return its value or a constant, is `get`."""
    found = returned(only(node, "return_statement"))
    test = comparison(field(node, "condition")) if found and found.type == "subscript" else None
    if not found or not test or test[1] != "in":
        return ()
    other = otherwise(node)
    default = returned(other)
    is_constant = default and default.type in ("none", "integer", "string", "identifier")
    is_that_key = text(found) == f"{text(test[2])}[{text(test[0])}]"
    return [node, other] if other and is_constant and is_that_key else ()
