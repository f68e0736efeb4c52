"""One Python file as a tree that keeps its comments and layout."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import TypeVar

import libcst as cst
from libcst.metadata import MetadataWrapper, ParentNodeProvider, PositionProvider

NodeT = TypeVar("NodeT", bound=cst.CSTNode)
Statement = cst.SimpleStatementLine | cst.BaseCompoundStatement


class Source:
    """A parsed Python file, with each node's parent and position."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.module = cst.parse_module(text)
        wrapper = MetadataWrapper(self.module, unsafe_skip_copy=True)
        self._parents = wrapper.resolve(ParentNodeProvider)
        self._positions = wrapper.resolve(PositionProvider)

    @cached_property
    def nodes(self) -> list[cst.CSTNode]:
        """Every node, in the order of the file."""
        return sorted(self._parents, key=self._start)

    def every(self, kind: type[NodeT]) -> list[NodeT]:
        return [node for node in self.nodes if isinstance(node, kind)]

    def parent(self, node: cst.CSTNode) -> cst.CSTNode:
        return self._parents[node]

    def lineage(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        """The node, and all that hold it, innermost first."""
        yield node
        while node in self._parents:
            node = self._parents[node]
            yield node

    def enclosing(self, node: cst.CSTNode, kind: type[NodeT]) -> NodeT | None:
        return next((each for each in self.lineage(node) if isinstance(each, kind)), None)

    def statement(self, node: cst.CSTNode) -> Statement:
        return next(each for each in self.lineage(node) if isinstance(each, Statement))

    def siblings(self, statement: Statement) -> list[cst.CSTNode]:
        """The statements of the block that holds this one. There are none for an `elif`."""
        block = self.parent(statement)
        return list(block.body) if isinstance(block, cst.IndentedBlock | cst.Module) else []

    def can_remove(self, statement: Statement) -> bool:
        """Whether its block would do without a tell-tale `pass`."""
        others = [each for each in self.siblings(statement) if each is not statement]
        return any(not self.code(each).lstrip().startswith(('"', "'")) for each in others[:2])

    def lines(self, node: cst.CSTNode) -> range:
        """The lines of which one must run for this node to matter."""
        holder = node if isinstance(node, cst.BaseSuite) else self.statement(node)
        span = self._positions[holder]
        body = getattr(holder, "body", None)
        if isinstance(body, cst.IndentedBlock) and not isinstance(holder, cst.Try):
            return range(span.start.line, self._positions[body].start.line)
        return range(span.start.line, span.end.line + 1)

    def variables(self, node: cst.CSTNode) -> list[cst.Name]:
        """The names in a node that are no attribute and no keyword."""
        return [
            name
            for name in within(node, cst.Name)
            if all(
                getattr(self.parent(name), role, None) is not name for role in ("attr", "keyword")
            )
        ]

    def code(self, node: cst.CSTNode) -> str:
        return self.module.code_for_node(node)

    def _start(self, node: cst.CSTNode) -> tuple[int, int]:
        start = self._positions[node].start if node in self._positions else None
        return (start.line, start.column) if start else (0, 0)


@lru_cache(maxsize=32)
def parse(text: str) -> Source | None:
    """Parse a file.

    None for a file that is no Python, or that would not be written back byte for byte.
    """
    try:
        source = Source(text)
        return source if source.module.code == text else None
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError):
        return None


def within(node: cst.CSTNode, kind: type[NodeT]) -> list[NodeT]:
    """The nodes of a kind in `node`, itself included."""
    found = [node] if isinstance(node, kind) else []
    return found + [each for child in node.children for each in within(child, kind)]


def called(node: cst.CSTNode) -> str:
    """The last name of what a call calls: `escape` for `html.escape(x)`. Empty for no call."""
    target = node.func if isinstance(node, cst.Call) else None
    target = target.attr if isinstance(target, cst.Attribute) else target
    return target.value if isinstance(target, cst.Name) else ""


def only_part(statement: cst.CSTNode) -> cst.CSTNode | None:
    """What a line of one simple statement holds. For an expression, that is the expression."""
    if not isinstance(statement, cst.SimpleStatementLine) or len(statement.body) != 1:
        return None
    part = statement.body[0]
    return part.value if isinstance(part, cst.Expr) else part
