"""What an operator is, and the sites that it finds in a file."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import libcst as cst

from sabotage.languages.python.mutation.rewriting import Replacements, rewrite
from sabotage.languages.python.mutation.source import Source

Mutate = Callable[[Any, Source], Iterable[Replacements]]


@dataclass(frozen=True)
class Operator:
    """A kind of edit. `mutate` gives each edit that it can make of a node of its `kind`.

    One that `removes` some behaviour takes the statement's comments along, which described that.
    Where it has a `trigger`, the edit matters only when that part of the node runs.
    """

    name: str
    kind: Any
    mutate: Mutate
    removes: bool = False
    trigger: Callable[[Any], cst.CSTNode] | None = None


@dataclass(frozen=True, eq=False)
class Site:
    """A place in a file where an operator can make an edit."""

    source: Source
    operator: Operator
    node: cst.CSTNode
    replacements: Replacements

    @property
    def lines(self) -> range:
        trigger = self.operator.trigger
        return self.source.lines(trigger(self.node) if trigger else self.node)

    @property
    def function(self) -> str | None:
        holder = self.source.enclosing(self.node, cst.FunctionDef)
        return holder.name.value if holder else None

    def mutated(self) -> str | None:
        """The file's new text, or None where the edit would not be Python."""
        try:
            return rewrite(self.source, self.replacements, drop_comments=self.operator.removes)
        except cst.CSTValidationError:
            return None


def sites(source: Source, operators: Iterable[Operator]) -> Iterator[Site]:
    present = set(map(type, source.nodes))
    for operator in operators:
        # isinstance is slow on libcst's abstract classes, and would run for every node.
        kinds = {kind for kind in present if issubclass(kind, operator.kind)}
        for node in (each for each in source.nodes if type(each) in kinds):
            for replacements in _valid(operator, node, source):
                yield Site(source, operator, node, replacements)


def _valid(operator: Operator, node: cst.CSTNode, source: Source) -> list[Replacements]:
    """The edits that libcst accepts.

    libcst refuses some edits of oddly spaced code, such as `not(a)` without its parentheses.
    """
    try:
        return list(operator.mutate(node, source))
    except (cst.CSTValidationError, cst.ParserSyntaxError):
        return []
