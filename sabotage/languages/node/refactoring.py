"""The refactorings that only JavaScript and TypeScript have."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.trees import layout
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.documenting import parameters, summary
from sabotage.languages.trees.navigation import field, part
from sabotage.languages.trees.source import Source, Splice, swap, text_of
from sabotage.languages.trees.wording import Work, place

# `+` and a template convert an object in different ways, so each term must plainly be text.
_IS_TEXT = re.compile(
    r"(String|JSON\.stringify)\(.*\)|.*\.(toString|join|trim|toFixed|to(Lower|Upper)Case)\([^()]*\)"
)
_OPPOSITES = {"===": "!==", "!==": "===", "==": "!=", "!=": "=="}


def is_typed(source: Source) -> bool:
    return source.grammar.language == "typescript"


def doc_comment(source: Source, function: Node) -> list[str]:
    does = summary(function, "`").replace("reports", "checks")
    if not does and (is_typed(source) or not parameters(function)):
        return []
    return _jsdoc(source, [f"{does[0].upper()}{does[1:]}."] if does else [], function)


def _jsdoc(source: Source, lines: list[str], function: Node) -> list[str]:
    # In TypeScript the signature already says all that a bare tag would.
    names = [] if is_typed(source) else parameters(function)
    tags = [f"@param {{*}} {name}" for name in names if all(names)]
    body = [*lines, *[""] * bool(lines and tags), *tags]
    return ["/**", *(f" * {line}".rstrip() for line in body), " */"]


def converted_comments(code: Codebase, source: Source) -> Iterator[Work]:
    """Turn the line comments above an export or a function into JSDoc."""
    for node in nav.items(source.root):
        declared = node.child_by_field_name("declaration") or node
        name = field(declared, "name") or field(next(iter(nav.items(declared)), None), "name")
        above = layout.comments_above(source, node)
        is_prose = re.fullmatch(r"(// [A-Z].*\n)(// .*\n)*", above)
        is_special = re.search(r"\*/|@|eslint|TODO|FIXME|Copyright|prettier|istanbul", above)
        if name and is_prose and not is_special and re.match("export|function", node.type):
            lines = _jsdoc(source, [line[3:] for line in above.splitlines()], declared)
            yield Work(
                (f"Turn the comment on {name} into JSDoc", f"Use a doc comment for {name}"),
                [
                    (
                        layout.start_with_comments(source, node),
                        node.start_byte,
                        "\n".join([*lines, ""]),
                    )
                ],
            )


def braces(code: Codebase, source: Source) -> Iterator[Work]:
    found: dict[str | None, list[Splice]] = {}
    for node in source.nodes("if_statement"):
        body, margin = part(node, "consequence"), layout.margin(source, node)
        is_simple = body.type in (*nav.JUMPS, "expression_statement") and "\n" not in text_of(body)
        if is_simple and not nav.otherwise(node) and _is_whole_line(source, node):
            block = f" {{\n{margin}{layout.indent(source)}{text_of(body)}\n{margin}}}"
            splice = (part(node, "condition").end_byte, body.end_byte, block)
            found.setdefault(nav.function_around(node), []).append(splice)
    for function, splices in found.items():
        where = place(source, [function])
        yield Work((f"Add braces to bare ifs in {where}", f"Use braces in {where}"), splices)


def _is_whole_line(source: Source, node: Node) -> bool:
    return layout.stands_alone(source, node) and not nav.within(node, "comment")


def guard_clauses(code: Codebase, source: Source) -> Iterator[Work]:
    """Return early on the first of three or more conditions, if that is a comparison."""
    for node in source.nodes("return_statement"):
        terms = [term for value in nav.items(node) for term in nav.operands(nav.bare(value), "&&")]
        opposite = len(terms) > 2 and _OPPOSITES.get(field(terms[0], "operator"))
        if opposite and nav.parent(node).type in nav.BLOCKS and _is_whole_line(source, node):
            test = f"{field(terms[0], 'left')} {opposite} {field(terms[0], 'right')}"
            guard = layout.styled(source, "if (@) {\n\treturn false;\n}\n").replace("@", test)
            margin, where = layout.margin(source, node), place(source, [nav.function_around(node)])
            yield Work(
                (f"Return early from {where}", f"Use a guard clause in {where}"),
                [
                    (node.start_byte, node.start_byte, guard.replace("\n", f"\n{margin}")),
                    (terms[0].start_byte, terms[1].start_byte, ""),
                ],
            )


def template_literals(code: Codebase, source: Source) -> Iterator[Work]:
    for node in source.nodes("binary_expression"):
        terms = nav.operands(node, "+")
        pieces = [piece for term in terms if (piece := _piece(term)) is not None]
        is_mixed = len({term.type == "string" for term in terms}) == 2
        is_whole = nav.parent(node).type != "binary_expression" and "\n" not in text_of(node)
        if is_mixed and is_whole and len(pieces) == len(terms):
            where = place(source, [nav.function_around(node)])
            yield Work(
                (f"Use a template literal in {where}", f"Replace a concatenation in {where}"),
                [swap(node, f"`{''.join(pieces)}`")],
            )


def _piece(term: Node) -> str | None:
    text = text_of(term)
    if term.type == "string":
        return None if re.search(r"[`$]|\\\d", text) else text[1:-1]
    return f"${{{text}}}" if term.type == "call_expression" and _IS_TEXT.fullmatch(text) else None
