"""radon's maintainability index.

The formula is radon's own function. Its four inputs are counted here, as radon counts them, since
radon parses with the host's Python: its result would change, or fail, with that version.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, repeat

from radon.metrics import mi_compute
from tree_sitter import Node

from metrics.source.complexity import is_refutable
from metrics.source.lines import between
from metrics.source.ranges import OffsetSums, with_ancestors
from metrics.source.syntax import Syntax, Word, field, first_line, last_line, parts, text, unwrapped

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
    functions: list[Node | None] = []
    for node, around in with_ancestors(syntax.of("function_definition", *_OPERATIONS)):
        del functions[len(around) :]
        function = functions[-1] if functions else None
        functions.append(node if node.type == "function_definition" else function)
        if node.type == "function_definition":
            continue
        if function is None:
            yield node, ""
        elif node.start_byte >= field(function, "body").start_byte:
            yield node, text(field(function, "name"))


def _split(operation: Node) -> tuple[list[str], list[Node]]:
    """An operation's operators and operands. `a or b or c` is one operator with three operands."""
    values = parts(operation)
    names = [child.type for child in operation.children if not child.is_named]
    if operation.type == "unary_operator":
        return [f"unary {names[0]}"], values
    if operation.type == "augmented_assignment":
        return [names[0].removesuffix("=")], values
    if operation.type != "boolean_operator":
        return names, values
    own = [value for value in values if not _continues(value, names[0])]
    return names if own == values else [], own


def _continues(operand: Node, operator: str) -> bool:
    return operand.type == "boolean_operator" and field(operand, "operator").type == operator


def _identity(operand: Node) -> str | int:
    """What tells one operand from another.

    Names, attributes and literals are known by their text; anything else is one of a kind.
    """
    operand = unwrapped(operand.children[0] if operand.type == "type" else operand)
    if operand.type == "attribute":
        return text(field(operand, "attribute"))
    if operand.type == "string" and text(operand)[0] in "'\"":
        return "".join(text(part) for part in operand.children[1:-1])
    if operand.type in ("identifier", "integer", "float", *_CONSTANTS):
        return _CONSTANTS.get(operand.type) or text(operand).removesuffix(".0")
    return operand.id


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
    yield from syntax.of(*_BRANCHES)
    yield from filter(is_refutable, syntax.of("case_clause"))
    for kind, unless_in in (("if_clause", "case_clause"), ("else_clause", "if_statement")):
        yield from (
            node for node in syntax.of(kind) if node.parent and node.parent.type != unless_in
        )


def _logical_lines(syntax: Syntax) -> int:
    """The number of logical lines.

    Headers and statements. One that holds a colon, as a slice or a dictionary does, is two.
    """
    colon = syntax.vocabulary.id(":", named=False)
    colons = [
        start for start, word in zip(syntax.starts, syntax.words, strict=True) if word == colon
    ]
    compound = syntax.vocabulary.ids(*_HEADERS, "decorated_definition")
    simple = [s for _, statements in syntax.blocks for s in statements if s.kind_id not in compound]
    simple += syntax.of("decorator")
    with_colon = sum(
        bisect_left(colons, node.start_byte) < bisect_left(colons, node.end_byte) for node in simple
    )
    return sum(len(syntax.of(kind)) for kind in _HEADERS) + len(simple) + with_colon


def _comment_percentage(syntax: Syntax) -> float:
    filled = [number for number, line in enumerate(syntax.lines, 1) if line.strip()]
    comments = syntax.of("comment")
    open_brackets = _open_brackets(syntax)
    own_lines = sum(
        syntax.lines[comment.start_point[0]].lstrip().startswith(b"#")
        and not open_brackets[bisect_left(syntax.starts, comment.start_byte)]
        for comment in comments
    )
    strings = [len(between(filled, first_line(n), last_line(n))) for n in _documentation(syntax)]
    sloc = len(filled) - own_lines - sum(strings)
    multi_line = sum(count for count in strings if count > 1)
    return 100 * (len(comments) + multi_line) / sloc if sloc > 0 else 0


def _documentation(syntax: Syntax) -> Iterator[Node]:
    commented = {first_line(comment) for comment in syntax.of("comment")}
    return (node for node in syntax.lone_strings if last_line(node) not in commented)


def _open_brackets(syntax: Syntax) -> list[int]:
    """How many are open before each token. A comment between brackets counts as code."""
    steps: dict[Word, int] = {
        **dict.fromkeys(syntax.vocabulary.ids(*"([{", named=False), 1),
        **dict.fromkeys(syntax.vocabulary.ids(*")]}", named=False), -1),
    }
    return [0, *accumulate(map(steps.get, syntax.words, repeat(0)))]
