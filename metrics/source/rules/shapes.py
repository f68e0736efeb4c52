"""Small questions about statements that several rules ask."""

from functools import lru_cache

from tree_sitter import Node

from metrics.source.syntax import field, is_lone_string, parts, text, unwrapped

EXITS = ("return_statement", "raise_statement", "continue_statement", "break_statement")
BOOLEANS = {"true", "false"}


# Several rules ask about each node in turn.
_remembered = lru_cache(maxsize=8)


@_remembered
def body(owner: Node) -> list[Node]:
    """The statements of a compound statement's or a clause's own block, without docstrings."""
    block = owner.child_by_field_name("consequence") or owner.child_by_field_name("body")
    block = block or next(child for child in owner.named_children if child.type == "block")
    return [each for each in block.named_children if not (each.is_extra or is_lone_string(each))]


def same_body(first: Node, second: Node) -> bool:
    ours, theirs = body(first), body(second)
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(a.type == b.type and a.text == b.text for a, b in pairs)


def only(owner: Node | None, kind: str) -> Node | None:
    """The one statement in a block, if it is of this kind."""
    return _sole_statement(owner).get(kind)


@_remembered
def _sole_statement(owner: Node | None) -> dict[str, Node]:
    if owner is None or len(statements := body(owner)) != 1:
        return {}
    node = expression_of(statements[0])
    return {node.type: node}


def ends_with(owner: Node, *kinds: str) -> Node | None:
    statements = body(owner)
    return statements[-1] if statements and statements[-1].type in kinds else None


def expression_of(statement: Node) -> Node:
    is_wrapper = statement.type == "expression_statement" and statement.child_count == 1
    return statement.children[0] if is_wrapper else statement


@_remembered
def alternatives(statement: Node) -> list[Node]:
    # Most have none, and asking for the first is far cheaper.
    has_any = statement.child_by_field_name("alternative")
    return statement.children_by_field_name("alternative") if has_any else []


def plain_else(statement: Node) -> Node | None:
    """The `else` of an `if` that has no `elif`."""
    clauses = alternatives(statement)
    return clauses[0] if clauses and clauses[0].type == "else_clause" else None


def lone_if(owner: Node) -> Node | None:
    """The `if`, with no other branch, that is all of a block."""
    inner = only(owner, "if_statement")
    return inner if inner and not alternatives(inner) else None


def following(statement: Node) -> Node | None:
    node = statement.next_named_sibling
    while node and node.is_extra:
        node = node.next_named_sibling
    return node


def otherwise(statement: Node) -> Node | None:
    """What an `if` that returns falls back on: the `return` in its `else`, or what follows it."""
    if alternatives(statement):
        return only(plain_else(statement), "return_statement")
    return following(statement)


def preceding(statement: Node) -> Node | None:
    node = statement.prev_named_sibling
    while node and node.is_extra:
        node = node.prev_named_sibling
    return node


def returned(statement: Node | None) -> Node | None:
    if statement is None or statement.type != "return_statement":
        return None
    return next(iter(parts(statement)), None)


def returns_both_booleans(first: Node | None, second: Node | None) -> bool:
    return {value.type for value in map(returned, (first, second)) if value} == BOOLEANS


def arguments_to(name: str, node: Node | None) -> list[Node]:
    """The arguments, if the node calls `name`."""
    if node is None or node.type != "call" or text(field(node, "function")) != name:
        return []
    return parts(field(node, "arguments"))


def comparison(node: Node) -> tuple[Node, str, Node] | None:
    """The sides and the operator of a comparison that is not a chain."""
    node = unwrapped(node)
    if node.type != "comparison_operator" or len(sides := parts(node)) != 2:
        return None
    return sides[0], node.children_by_field_name("operators")[0].type, sides[1]


def is_async(statement: Node) -> bool:
    return statement.children[0].type == "async"
