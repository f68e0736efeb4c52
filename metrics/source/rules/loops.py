"""Loops that spell out what the language has a word for."""

import re

from tree_sitter import Node

from metrics.source.rules.rule import Flagged, rule
from metrics.source.rules.shapes import (
    alternatives,
    arguments_to,
    body,
    ends_with,
    following,
    is_async,
    lone_if,
    only,
    returns_both_booleans,
)
from metrics.source.syntax import field, parts, text


@rule(
    "for_statement",
    "while_statement",
    example="for row in rows:\n    save(row)\n    continue",
    near_miss="for row in rows:\n    if not row:\n        continue\n    save(row)",
)
def final_continue(node: Node) -> Flagged:
    """A loop goes on by itself at the end of its body."""
    last = ends_with(node, "continue_statement")
    return [last] if last and len(body(node)) > 1 else ()


@rule(
    "for_statement",
    example="for i in range(len(rows)):\n    save(rows[i])",
    near_miss="for i in range(len(rows)):\n    save(rows[i], rows[i - 1])",
)
def index_loop(node: Node) -> Flagged:
    """The index serves only to fetch the item, which the loop could have named."""
    bounds = arguments_to("range", field(node, "right"))
    sized = arguments_to("len", bounds[0]) if len(bounds) == 1 else []
    if not sized:
        return ()
    index, code = re.escape(text(field(node, "left"))), text(field(node, "body"))
    fetch = rf"(?<![\w.]){re.escape(text(sized[0]))}\[{index}\](?!\s*(//|[-+*/%|&])?=[^=])"
    rest, fetches = re.subn(fetch, "", code)
    return [node, field(node, "right")] if fetches and not re.search(rf"\b{index}\b", rest) else ()


@rule(
    "assignment",
    example="names = []\nfor user in users:\n    names.append(user.name)",
    near_miss="names = []\nfor user in users:\n    greet(user)\n    names.append(user.name)",
)
def collecting_loop(node: Node) -> Flagged:
    """A loop that only fills a new list or set is a comprehension."""
    value = node.child_by_field_name("right")
    method = {"[]": "append", "set()": "add"}.get(text(value)) if value else None
    loop = following(node.parent) if method and node.parent else None
    if not loop or loop.type != "for_statement" or alternatives(loop):
        return ()
    name = text(field(node, "left"))
    adds = arguments_to(f"{name}.{method}", only(lone_if(loop) or loop, "call"))
    reads_itself = len(re.findall(rf"(?<![\w.]){re.escape(name)}\b", text(loop))) > 1
    return [node, loop] if adds and not reads_itself else ()


@rule(
    "for_statement",
    example="for row in rows:\n    if row.bad:\n        return True\nreturn False",
    near_miss="for row in rows:\n    if row.bad:\n        return row\nreturn None",
)
def searching_loop(node: Node) -> Flagged:
    """A loop that only answers yes or no is `any` or `all`."""
    found = only(lone_if(node), "return_statement")
    after = following(node) if found and not is_async(node) else None
    return [node, after] if after and returns_both_booleans(found, after) else ()


@rule(
    "for_statement",
    example="for row in rows:\n    kept.append(row)",
    near_miss="for row in rows:\n    kept.append(row.name)",
)
def copying_loop(node: Node) -> Flagged:
    """Appending each item as it is, is `extend`."""
    call = only(node, "call")
    if not call or is_async(node) or not text(field(call, "function")).endswith(".append"):
        return ()
    arguments = [text(argument) for argument in parts(field(call, "arguments"))]
    item = text(field(node, "left"))
    target_varies = re.search(rf"\b{re.escape(item)}\b", text(field(call, "function")))
    return [node] if arguments == [item] and not target_varies else ()
