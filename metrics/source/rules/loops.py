"""Loops that spell out what the language has a word for."""

import re

from tree_sitter import Node

from metrics.source.rules.rule import Flagged, rule
from metrics.source.rules.shapes import (
    alternatives,
    arguments_to,
    body,
    expression_of,
    following,
    is_async,
    lone_if,
    only,
    preceding,
    returns_both_booleans,
)
from metrics.source.syntax import field, parts, text


@rule(
    "for_statement",
    "while_statement",
    example="for row in rows:\n    save(row)\n    continue",
    near_miss="for row in rows:\n    if not row:\n        continue\n    save(row)",
    needs="continue",
)
def final_continue(node: Node) -> Flagged:
    """A loop goes on by itself at the end of its body."""
    pending = [node]
    while pending:
        owner = pending.pop()
        *earlier, last = body(owner) or [owner.children[0]]
        if last.type == "continue_statement" and earlier:
            return [last]
        if last.type == "if_statement":
            pending += [last, *alternatives(last)]
        elif last.type == "try_statement":
            pending += [part for part in parts(last) if part.type == "except_clause"]
    return ()


@rule(
    "for_statement",
    example="for i in range(len(rows)):\n    save(rows[i])",
    near_miss="for i in range(len(rows)):\n    save(rows[i], rows[i - 1])",
    needs="len(",
)
def index_loop(node: Node) -> Flagged:
    """The index serves only to fetch the item, which the loop could have named."""
    bounds = arguments_to("range", field(node, "right"))
    sized = arguments_to("len", bounds[0]) if len(bounds) == 1 else []
    if not sized or text(sized[0]) == "self":
        return ()
    index, code = re.escape(text(field(node, "left"))), text(field(node, "body"))
    fetch = rf"(?<![\w.])(?<!del ){re.escape(text(sized[0]))}\[{index}\](?!\s*(//|[-+*/%|&])?=[^=])"
    rest, fetches = re.subn(fetch, "", code)
    return [node, field(node, "right")] if fetches and not re.search(rf"\b{index}\b", rest) else ()


def _started_as(loop: Node, *values: str) -> tuple[Node, str] | None:
    """The statement just before a plain loop, and its name, if it sets that to such a value."""
    before = None if alternatives(loop) else preceding(loop)
    start = expression_of(before) if before else None
    if not start or start.type != "assignment":
        return None
    value, name = start.child_by_field_name("right"), text(field(start, "left"))
    if not value or text(value) not in values:
        return None
    reads_itself = len(re.findall(rf"(?<![\w.]){re.escape(name)}(?!\w)", text(loop))) > 1
    return None if reads_itself else (start, name)


@rule(
    "for_statement",
    example="names = []\nfor user in users:\n    names.append(user.name)",
    near_miss="names = []\nfor user in users:\n    greet(user)\n    names.append(user.name)",
)
def collecting_loop(node: Node) -> Flagged:
    """A loop that only fills a new list or set is a comprehension."""
    call = only(lone_if(node) or node, "call")
    start = _started_as(node, "[]", "set()") if call else None
    if (
        call
        and start
        and text(field(call, "function")) in (f"{start[1]}.append", f"{start[1]}.add")
    ):
        return [start[0], node]
    return ()


@rule(
    "for_statement",
    example="ages = {}\nfor user in users:\n    ages[user.name] = user.age",
    near_miss="ages = {}\nfor user in users:\n    ages[user.name] = ages.get(user.name, 0) + 1",
)
def mapping_loop(node: Node) -> Flagged:
    """A loop that only fills a new dictionary is a comprehension."""
    fill = only(lone_if(node) or node, "assignment")
    start = _started_as(node, "{}", "dict()") if fill else None
    if fill and start and text(field(fill, "left")).startswith(f"{start[1]}["):
        return [start[0], node]
    return ()


@rule(
    "for_statement",
    example="total = 0\nfor row in rows:\n    total += row.size",
    near_miss="total = 0\nfor row in rows:\n    total += row.size * total",
)
def adding_loop(node: Node) -> Flagged:
    """A loop that only adds up numbers or text is `sum` or `join`."""
    step = only(lone_if(node) or node, "augmented_assignment")
    if not step or is_async(node) or field(step, "operator").type != "+=":
        return ()
    start = _started_as(node, "0", "0.0", '""', "''")
    return [start[0], node] if start and text(field(step, "left")) == start[1] else ()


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
