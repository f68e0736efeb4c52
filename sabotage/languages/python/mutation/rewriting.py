"""Put new nodes in place of old ones, as a person who keeps the file's layout would."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import libcst as cst

from sabotage.languages.python.mutation.source import Source, Statement

# From old nodes to new ones. None removes a statement, a decorator or an `elif`.
Replacements = Mapping[Any, cst.CSTNode | None]
Item = TypeVar("Item", bound=cst.CSTNode)

_ENDING = ("comma", "whitespace_after_arg")
_LOOSE = (
    *(cst.BinaryOperation, cst.BooleanOperation, cst.UnaryOperation, cst.Comparison),
    *(cst.IfExp, cst.Lambda, cst.Await, cst.NamedExpr),
)
_TIGHT = (cst.BinaryOperation, cst.UnaryOperation, cst.Comparison, cst.Attribute, cst.Subscript)


def rewrite(source: Source, replacements: Replacements, *, drop_comments: bool = False) -> str:
    """The file's text with some nodes replaced.

    With `drop_comments`, a changed statement loses the comments that spoke of what it did.
    """
    changed = {source.statement(node) for node in replacements} if drop_comments else set()
    return source.module.visit(_Rewriter(source, replacements, changed)).code


def in_place_of(
    source: Source, old: cst.BaseExpression, part: cst.BaseExpression
) -> cst.BaseExpression:
    """A part of an expression, with the parentheses that it needs to stand for the whole."""
    if part.lpar:
        return part
    if old.lpar:
        return part.with_changes(lpar=old.lpar, rpar=old.rpar)
    is_loose = isinstance(part, _LOOSE) and isinstance(source.parent(old), _TIGHT)
    if is_loose or isinstance(part, cst.GeneratorExp) or not _parses(source.code(part)):
        return part.with_changes(lpar=[cst.LeftParen()], rpar=[cst.RightParen()])
    return part


def without(items: Sequence[Item], gone: Sequence[cst.CSTNode]) -> list[Item]:
    """The other items of a list. The last one ends as the last one did."""
    kept = [item for item in items if item not in gone]
    if kept:
        ending = {name: getattr(items[-1], name) for name in _ENDING if hasattr(items[-1], name)}
        kept[-1] = kept[-1].with_changes(**ending)
    return kept


def _parses(text: str) -> bool:
    try:
        cst.parse_expression(text)
    except cst.ParserSyntaxError:
        return False
    return True


class _Rewriter(cst.CSTTransformer):
    def __init__(self, source: Source, replacements: Replacements, uncommented: set[Statement]):
        self._replacements = replacements
        self._uncommented = uncommented
        self._holders = {each for node in replacements for each in source.lineage(node)}

    def on_visit(self, node: cst.CSTNode) -> bool:
        return node in self._holders and node not in self._replacements

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        node = self._replacements.get(original_node, updated_node)
        if node is None:
            return cst.RemoveFromParent()
        if isinstance(node, cst.IndentedBlock | cst.Module) and original_node in self._holders:
            node = self._closed_up(original_node, node)
        return _uncommented(node) if original_node in self._uncommented else node

    def _closed_up(self, original: Any, block: Any) -> Any:
        """A block's statements, without the gaps of removed ones.

        What follows a removed statement takes its place, and so the space above it.
        """
        if original in self._replacements:
            return block
        kept, body = iter(block.body), list[Any]()
        space: list[cst.EmptyLine] | None = None
        for statement in original.body:
            if self._replacements.get(statement, statement) is None:
                space = _blank(statement.leading_lines) if space is None else space
                continue
            current = next(kept)
            if space is not None:
                own = _blank(current.leading_lines)
                above = max(space, own, key=len) if body else space
                current = current.with_changes(
                    leading_lines=[*above, *current.leading_lines[len(own) :]]
                )
            body.append(current)
            space = None
        return block.with_changes(body=body)


def _blank(lines: Sequence[cst.EmptyLine]) -> list[cst.EmptyLine]:
    """The blank lines above the first comment."""
    first = next((n for n, line in enumerate(lines) if line.comment), len(lines))
    return list(lines[:first])


def _uncommented(statement: Any) -> Any:
    bare = statement.with_changes(leading_lines=_blank(statement.leading_lines))
    if not isinstance(statement, cst.SimpleStatementLine):
        return bare
    newline = statement.trailing_whitespace.newline
    return bare.with_changes(trailing_whitespace=cst.TrailingWhitespace(newline=newline))
