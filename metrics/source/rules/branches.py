"""Conditionals that are longer than what they decide."""

from tree_sitter import Node

from metrics.source.rules.rule import Flagged, rule
from metrics.source.rules.shapes import (
    EXITS,
    alternatives,
    comparison,
    ends_with,
    following,
    lone_if,
    only,
    otherwise,
    plain_else,
    returns_both_booleans,
    same_body,
)
from metrics.source.syntax import field, text, unwrapped

_ONE_LINE = 90


@rule(
    "if_statement",
    example="if late:\n    return 1\nelse:\n    wait()",
    near_miss="if late:\n    warn()\nelse:\n    wait()",
)
def else_after_exit(node: Node) -> Flagged:
    """Every branch before this `else` leaves, so the `else` only adds a level."""
    if not (clauses := alternatives(node)):
        return ()
    *branches, last = [node, *clauses]
    if last.type == "else_clause" and all(ends_with(branch, *EXITS) for branch in branches):
        return [last.children[0]]
    return ()


@rule(
    "if_statement",
    example="if late:\n    return 1\nelif early:\n    wait()",
    near_miss="if late:\n    warn()\nelif early:\n    wait()",
    needs="elif",
)
def elif_after_exit(node: Node) -> Flagged:
    """The branch before this `elif` leaves, so what follows is no part of its chain."""
    clauses = alternatives(node)
    if not clauses or clauses[0].type != "elif_clause" or not ends_with(node, *EXITS):
        return ()
    # Where every branch leaves, the chain is a table, and reads well as one.
    is_table = all(ends_with(clause, *EXITS) for clause in clauses)
    return () if is_table else [clauses[0].children[0]]


@rule(
    "if_statement",
    example="if n > 3:\n    return True\nreturn False",
    near_miss="if n > 3:\n    return True\nreturn check(n)",
    needs="False",
)
def branch_to_boolean(node: Node) -> Flagged:
    """The condition is already the answer, and can be returned."""
    first = only(node, "return_statement")
    other = otherwise(node) if first else None
    return [node, other] if other and returns_both_booleans(first, other) else ()


@rule(
    "if_statement",
    example="if a:\n    if b:\n        go()",
    near_miss="if a:\n    if b:\n        go()\nelse:\n    stop()",
)
def nested_if(node: Node) -> Flagged:
    """Two conditions with nothing between them are one, joined by `and`."""
    inner = None if alternatives(node) else lone_if(node)
    return [node, field(inner, "condition")] if inner else ()


@rule(
    "else_clause",
    example="if a:\n    one()\nelse:\n    if b:\n        two()",
    near_miss="if a:\n    one()\nelse:\n    if b:\n        two()\n    three()",
)
def if_inside_else(node: Node) -> Flagged:
    """An `else` that holds only an `if` is an `elif`."""
    inner = only(node, "if_statement")
    if inner and node.parent and node.parent.type == "if_statement":
        return [node, field(inner, "condition")]
    return ()


@rule(
    "if_statement",
    "elif_clause",
    example="if a:\n    go(1)\nelif b:\n    go(1)",
    near_miss="if a:\n    go(1)\nelif b:\n    go(2)",
)
def twin_branches(node: Node) -> Flagged:
    """Neighbouring branches that do the same thing are one branch."""
    after = next(iter(alternatives(node)), None) if node.type == "if_statement" else following(node)
    return [after] if after and same_body(node, after) else ()


@rule(
    "if_statement",
    example="if big:\n    row['size'] = 9\nelse:\n    row['size'] = 1",
    near_miss="if big:\n    row['size'] = 9\nelse:\n    row['name'] = 1",
)
def branches_assign_alike(node: Node) -> Flagged:
    """Both branches only choose a value for one target, which an expression does in a line."""
    first = only(node, "assignment")
    second = first and only(plain_else(node), "assignment")
    if not first or not second or text(field(first, "left")) != text(field(second, "left")):
        return ()
    return [node] if _fits(node) else ()


@rule(
    "if_statement",
    example="if big:\n    sizes.append(9)\nelse:\n    sizes.append(1)",
    near_miss="if big:\n    large.append(9)\nelse:\n    small.append(1)",
)
def branches_add_alike(node: Node) -> Flagged:
    """Both branches add to one container, and differ only in a value that could be chosen first."""
    first = only(node, "call")
    second = first and only(plain_else(node), "call")
    if not first or not second:
        return ()
    method = text(field(first, "function"))
    adds = method.endswith((".append", ".add", ".extend", ".write"))
    return [node] if adds and method == text(field(second, "function")) and _fits(node) else ()


def _fits(choice: Node) -> bool:
    """Whether a choice between two statements is short enough to read as one expression."""
    return len(b"".join((choice.text or b"").split())) <= _ONE_LINE


@rule("if_statement", example="if True:\n    go()", near_miss="if ready:\n    go()", needs="True")
def constant_condition(node: Node) -> Flagged:
    """A condition that is always true decides nothing."""
    condition = unwrapped(field(node, "condition"))
    return [condition] if condition.type == "true" else ()


@rule(
    "if_statement",
    example="if key not in seen:\n    seen[key] = []",
    near_miss="if key not in seen:\n    seen[key] = load(key)",
)
def manual_default(node: Node) -> Flagged:
    """Filling in a missing key is what `setdefault` and `defaultdict` do."""
    fill = only(node, "assignment")
    test = fill and comparison(field(node, "condition"))
    if not test or not fill or test[1] != "not in" or alternatives(node):
        return ()
    value = fill.child_by_field_name("right")
    is_empty = value is not None and text(value) in ("[]", "{}", "set()", "0", "0.0")
    fills_that_key = text(field(fill, "left")) == f"{text(test[2])}[{text(test[0])}]"
    return [node] if is_empty and fills_that_key else ()


@rule(
    "else_clause",
    example="if a:\n    go()\nelse:\n    pass",
    near_miss="if a:\n    go()\nelse:\n    stop()",
    needs="pass",
)
def empty_else(node: Node) -> Flagged:
    """An `else` that does nothing can go."""
    return [node] if only(node, "pass_statement") else ()


@rule(*EXITS, example="return 1\nclean_up()", near_miss="if done:\n    return 1\nclean_up()")
def unreachable_code(node: Node) -> Flagged:
    """Nothing runs after a `return`, `raise`, `break` or `continue` in the same block."""
    after = following(node)
    # A `yield` that is never reached still makes its function a generator.
    if after and node.parent and not text(after).startswith("yield"):
        return [after, node.parent]
    return ()
