"""Roundabout ways to say something short."""

from tree_sitter import Node

from metrics.source.rules.rule import Flagged, rule
from metrics.source.rules.shapes import BOOLEANS, arguments_to, comparison
from metrics.source.syntax import field, parts, text


@rule(
    "if_statement",
    "elif_clause",
    "while_statement",
    example="if len(rows) == 0:\n    stop()",
    near_miss="if len(rows) == 1:\n    stop()",
    needs="len(",
)
def length_as_truth(node: Node) -> Flagged:
    """A collection is true or false by itself, with no need to count it."""
    condition = field(node, "condition")
    test = comparison(condition)
    if test and arguments_to("len", test[0]) and (test[1], text(test[2])) in _EMPTINESS:
        return [condition]
    return ()


_EMPTINESS = {("==", "0"), ("!=", "0"), (">", "0"), (">=", "1"), ("<", "1")}


@rule("comparison_operator", example="ready == True", near_miss="ready is True")
def compared_to_boolean(node: Node) -> Flagged:
    """Comparing with `True` or `False` repeats what the value already says."""
    test = comparison(node)
    return [node] if test and test[1] in ("==", "!=") and test[2].type in BOOLEANS else ()


@rule(
    "conditional_expression",
    example="True if rows else False",
    near_miss="True if rows else None",
)
def boolean_conditional(node: Node) -> Flagged:
    """Choosing between `True` and `False` is `bool` or `not`."""
    values = parts(node)
    return [node] if {values[0].type, values[-1].type} == BOOLEANS else ()


@rule(
    "comparison_operator",
    example="name in users.keys()",
    near_miss="name in users.values()",
    needs=".keys()",
)
def membership_in_keys(node: Node) -> Flagged:
    """`in` already looks at a dictionary's keys."""
    test = comparison(node)
    if not test or test[1] not in ("in", "not in") or test[2].type != "call":
        return ()
    # A mapping's own `__contains__` can be written this way.
    return [node] if (keys := text(test[2])).endswith(".keys()") and keys != "self.keys()" else ()


def _subject(test: Node) -> str | None:
    if arguments := arguments_to("isinstance", test):
        return f"type of {text(arguments[0])}"
    sides = comparison(test)
    return text(sides[0]) if sides and sides[1] == "==" else None


@rule(
    "boolean_operator",
    example="kind == 'a' or kind == 'b'",
    near_miss="kind == 'a' or size == 'b'",
)
def repeated_subject(node: Node) -> Flagged:
    """Several `==` or `isinstance` tests of one value are one test against a tuple."""
    if field(node, "operator").type != "or":
        return ()
    subject = _subject(field(node, "left"))
    return [node] if subject and subject == _subject(field(node, "right")) else ()


@rule(
    "list_comprehension",
    "set_comprehension",
    example="[row for row in rows]",
    near_miss="[row for row in rows if row]",
)
def identity_comprehension(node: Node) -> Flagged:
    """A comprehension that changes nothing is `list` or `set`."""
    item, loop, *more = parts(node)
    is_plain = not more and loop.children[0].type == "for"
    return [node] if is_plain and text(item) == text(field(loop, "left")) else ()


@rule("binary_operator", example="'row ' + str(number)", near_miss="'row ' + name", needs="str(")
def glued_string(node: Node) -> Flagged:
    """Joining text to `str(...)` with `+` is an f-string."""
    left, right = field(node, "left"), field(node, "right")
    glues = field(node, "operator").type == "+" and left.type == "string"
    return [node] if glues and arguments_to("str", right) else ()


@rule("call", example="ages.get(name, None)", near_miss="ages.get(name, 0)", needs=", None)")
def default_of_none(node: Node) -> Flagged:
    """`get` gives `None` by itself."""
    if not (node.text or b"").endswith(b", None)"):
        return ()
    is_get = text(field(node, "function")).endswith(".get")
    return [node] if is_get and len(parts(field(node, "arguments"))) == 2 else ()
