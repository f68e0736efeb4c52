"""radon's maintainability index.

The formula is radon's own function. Its four inputs are counted here, as radon counts them, since
radon parses with the host's Python: its result would change, or fail, with that version.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, compress, count, repeat
from operator import attrgetter, lt

from radon.metrics import mi_compute
from tree_sitter import Node

from metrics.source.complexity import is_refutable
from metrics.source.lines import between
from metrics.source.ranges import OffsetSums, with_ancestors
from metrics.source.syntax import Syntax, field, first_line, last_line, parts, text, unwrapped

_OPERATIONS = (
    *("binary_operator", "unary_operator", "not_operator", "union_type"),
    *("boolean_operator", "comparison_operator", "augmented_assignment"),
)
_BRANCHES = (
    *("if_statement", "elif_clause", "conditional_expression", "for_statement"),
    *("while_statement", "except_clause", "boolean_operator", "for_in_clause", "assert_statement"),
)
_HEADERS = (
    *("function_definition", "class_definition", "if_statement", "elif_clause", "else_clause"),
    *("for_statement", "while_statement", "with_statement", "try_statement", "except_clause"),
    *("finally_clause", "match_statement", "case_clause"),
)
_OUTSIDE_BRACKETS = frozenset({"module", "block", "decorated_definition", *_HEADERS})
_CONSTANTS = {"true": "1", "false": "0", "none": "<none>"}


def maintainability_index(syntax: Syntax) -> float:
    inputs = _halstead_volume(syntax), _complexity(syntax), _logical_lines(syntax)
    return float(mi_compute(*inputs, _comment_percentage(syntax)))


def _halstead_volume(syntax: Syntax) -> float:
    operators: list[str] = []
    operands: list[tuple[str, str | int]] = []
    for node, function in _operations(syntax):
        names, values = _split(node)
        operators += names
        operands += [(function, _identity(value)) for value in values]
    vocabulary = len(set(operators)) + len(set(operands))
    return (len(operators) + len(operands)) * math.log2(vocabulary) if vocabulary else 0


def _operations(syntax: Syntax) -> Iterator[tuple[Node, str]]:
    """Each operation with its function's name. Those in a signature do not count."""
    # For each node around, its function's name and the start of that function's body.
    functions = [("", 0)]
    for node, around in with_ancestors(syntax.of("function_definition", *_OPERATIONS)):
        del functions[len(around) + 1 :]
        if node.type == "function_definition":
            functions.append((text(field(node, "name")), field(node, "body").start_byte))
            continue
        name, body_start = functions[-1]
        functions.append((name, body_start))
        if node.start_byte >= body_start:
            yield node, name


def _split(operation: Node) -> tuple[list[str], list[Node]]:
    """An operation's operators and operands. `a or b or c` is one operator with three operands."""
    values, kind = parts(operation), operation.type
    names = [child.type for child in operation.children if not child.is_named]
    if kind == "unary_operator":
        return [f"unary {names[0]}"], values
    if kind == "augmented_assignment":
        return [names[0].removesuffix("=")], values
    if kind != "boolean_operator":
        return names, values
    own = [value for value in values if not _continues(value, names[0])]
    return names if own == values else [], own


def _continues(operand: Node, operator: str) -> bool:
    return operand.type == "boolean_operator" and field(operand, "operator").type == operator


def _identity(operand: Node) -> str | int:
    """What tells one operand from another.

    Names, attributes and literals are known by their text; anything else is one of a kind.
    """
    kind = operand.type
    if kind in ("type", "parenthesized_expression"):
        operand = unwrapped(operand.children[0] if kind == "type" else operand)
        kind = operand.type
    if kind == "attribute":
        return text(field(operand, "attribute"))
    if kind in ("identifier", "integer", "float"):
        return text(operand).removesuffix(".0")
    if kind == "string" and text(operand)[0] in "'\"":
        return "".join(map(text, operand.children[1:-1]))
    return _CONSTANTS.get(kind, operand.id)


def _complexity(syntax: Syntax) -> int:
    """One, plus the branches of the module, its functions, its classes and their methods."""
    tally = OffsetSums.of(_branches(syntax))
    total = 1 + tally.within(syntax.root)
    opaque = syntax.of("function_definition", "class_definition", "assert_statement")
    for node, around in with_ancestors(opaque):
        scopes = [scope.type for scope in around]
        is_method = scopes == ["class_definition"] and node.type == "function_definition"
        if len(scopes) > 1 and scopes != ["class_definition", "function_definition"]:
            continue
        if node.type == "assert_statement":
            total -= tally.within(node) - 1
        elif scopes and not is_method:
            total -= tally.within(node)
        else:
            total += is_method - tally.within(node) + tally.within(field(node, "body"))
    return total


def _branches(syntax: Syntax) -> Iterator[Node]:
    yield from chain.from_iterable(map(syntax.of, _BRANCHES))
    yield from filter(is_refutable, syntax.of("case_clause"))
    for kind, unless_in in (("if_clause", "case_clause"), ("else_clause", "if_statement")):
        yield from (
            node for node in syntax.of(kind) if node.parent and node.parent.type != unless_in
        )


def _logical_lines(syntax: Syntax) -> int:
    """The number of logical lines.

    Headers and statements. One that holds a colon, as a slice or a dictionary does, is two.
    """
    compound = syntax.vocabulary.ids(*_HEADERS, "decorated_definition")
    simple = [s for _, statements in syntax.blocks for s in statements if s.kind_id not in compound]
    simple += syntax.of("decorator")
    colons = list(map(syntax.starts.__getitem__, syntax.indices(":")))
    before, after = (
        map(bisect_left, repeat(colons), map(attrgetter(end), simple))
        for end in ("start_byte", "end_byte")
    )
    return sum(map(len, map(syntax.of, _HEADERS))) + len(simple) + sum(map(lt, before, after))


def _comment_percentage(syntax: Syntax) -> float:
    filled = list(compress(count(1), map(bytes.strip, syntax.lines)))
    comments = syntax.of("comment")
    # A comment between brackets counts as code.
    own_lines = sum(
        syntax.lines[comment.start_point[0]].lstrip().startswith(b"#")
        and (comment.parent or comment).type in _OUTSIDE_BRACKETS
        for comment in comments
    )
    strings = [len(between(filled, first_line(n), last_line(n))) for n in _documentation(syntax)]
    sloc = len(filled) - own_lines - sum(strings)
    multi_line = sum(size for size in strings if size > 1)
    return 100 * (len(comments) + multi_line) / sloc if sloc > 0 else 0


def _documentation(syntax: Syntax) -> Iterator[Node]:
    commented = {first_line(comment) for comment in syntax.of("comment")}
    return (node for node in syntax.lone_strings if last_line(node) not in commented)
