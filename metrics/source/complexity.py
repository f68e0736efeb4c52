"""Cyclomatic and cognitive complexity of each function."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from metrics.source.facts import COMPLEXITY_LIMIT, MODULE, Stretch, Unit
from metrics.source.languages import PYTHON
from metrics.source.lines import between, stretch
from metrics.source.naming import name_of
from metrics.source.profiles import Profile
from metrics.source.ranges import OffsetSums, with_ancestors
from metrics.source.syntax import Syntax, field, first_line, last_line, parts, text

_NESTING = (
    *("if_statement", "elif_clause", "else_clause", "conditional_expression"),
    *("for_statement", "while_statement", "except_clause"),
)
_NAME_LENGTH = 200
_FLAT_JUMPS = ("boolean_operator", "break_statement", "continue_statement")


def units(syntax: Syntax, lines: list[int], profile: Profile) -> list[Unit]:
    counter = _Counter(syntax, lines, profile)
    if not profile.counts_all_code:
        return [counter.unit(name, node) for name, node in _directly_reached(syntax.root)]
    functions = list(_all_functions(syntax))
    inner: dict[Node | None, list[Node]] = defaultdict(list)
    for _, node, outer in functions:
        inner[outer].append(node)
    apart = syntax.grammar.nested_apart
    found = [counter.unit(name, node, inner[node] if apart else ()) for name, node, _ in functions]
    return [*found, counter.unit(MODULE, syntax.root, inner[None])]


class _Counter:
    def __init__(self, syntax: Syntax, lines: list[int], profile: Profile) -> None:
        grammar, self._lines = syntax.grammar, lines
        weighed = (
            {**grammar.weighed, "case_clause": is_refutable} if profile.counts_all_code else {}
        )
        points = [(node.start_byte, 1) for kind in grammar.branches for node in syntax.of(kind)]
        for kind, weight in weighed.items():
            points += [(node.start_byte, int(weight(node))) for node in syntax.of(kind)]
        self._branches = OffsetSums([*points, *_guessed_branches(syntax, lines)])
        self._size = len(syntax.source)
        matches = syntax.of("match_statement") if profile.counts_all_code else []
        self._cognitive = (
            _cognitive_points(syntax, matches) if grammar is PYTHON else OffsetSums(())
        )

    def unit(self, name: str, node: Node, without: Sequence[Node] = ()) -> Unit:
        first, last = first_line(node), last_line(node)
        if node.type == "class_definition":
            return Unit(name, first, last, 0, 0, 0, ())
        # The tree's root leaves out blanks at either end, and they may have been code.
        place = (0, self._size) if name == MODULE else node.byte_range
        branches, cognitive = (
            tally.between(*place) - sum(map(tally.within, without))
            for tally in (self._branches, self._cognitive)
        )
        whole = (0, len(self._lines)) if name == MODULE else stretch(self._lines, first, last)
        own = list(self._stretches(*whole, without))
        kept = own if branches >= COMPLEXITY_LIMIT or name == MODULE else []
        return Unit(name, first, last, lines_of(own, branches), branches + 1, cognitive, kept)

    def _stretches(self, start: int, stop: int, without: Sequence[Node]) -> Iterator[Stretch]:
        for inner in without:
            gap, after = stretch(self._lines, first_line(inner), last_line(inner))
            if gap > start:
                yield start, gap
            start = after
        if stop > start:
            yield start, stop


def lines_of(own: Sequence[Stretch], branches: int) -> int:
    """A unit's size. Branches on a line that an inner function shares must not weigh nothing."""
    return sum(stop - start for start, stop in own) or min(branches, 1)


def _guessed_branches(syntax: Syntax, lines: list[int]) -> Iterator[tuple[int, int]]:
    """The branches that unparsed text seems to hold, on the lines that count."""
    for hole in syntax.holes:
        if between(lines, hole.line, hole.line):
            yield hole.start, len(re.findall(syntax.grammar.branch_words, hole.text))


def is_refutable(case: Node) -> bool:
    """Whether a `case` can fail to match: anything but `_` or a bare name."""
    pattern = ",".join(text(part) for part in parts(case) if part.type == "case_pattern")
    return not pattern.isidentifier() or pattern in ("None", "True", "False")


def _cognitive_points(syntax: Syntax, matches: list[Node]) -> OffsetSums:
    """The points of cognitive complexity.

    Each decision costs one, plus one for each decision around it within its function.
    """
    points = [(node.start_byte, 1) for node in syntax.of(*_FLAT_JUMPS)]
    depths: list[int] = []
    nested = [*syntax.of(*_NESTING, "function_definition"), *matches]
    for node, around in with_ancestors(nested):
        del depths[len(around) :]
        depth = depths[-1] if depths else 0
        if node.type != "function_definition":
            depth += 1
            points.append((node.start_byte, depth))
        elif not any(outer.type == "function_definition" for outer in around):
            depth = 0
        depths.append(depth)
    return OffsetSums(points)


def _directly_reached(module: Node) -> Iterator[tuple[str, Node]]:
    """Definitions that stand directly in the module, or in a definition that does."""
    pending = [("", statement) for statement in reversed(module.children)]
    while pending:
        prefix, node = pending.pop()
        if node.type == "decorated_definition":
            node = field(node, "definition")
        if node.type in ("function_definition", "class_definition"):
            name = prefix + text(field(node, "name"))
            yield name, node
            pending += [(f"{name}.", child) for child in reversed(field(node, "body").children)]


def _all_functions(syntax: Syntax) -> Iterator[tuple[str, Node, Node | None]]:
    """Each function with its qualified name, and the function in which it stands."""
    grammar = syntax.grammar
    scopes: list[tuple[str, Node | None]] = [("", None)]
    kinds = (*grammar.functions, *grammar.closures, *grammar.scopes)
    for node, around in with_ancestors(syntax.of(*kinds)):
        del scopes[len(around) + 1 :]
        prefix, outer = scopes[-1]
        if outer and node.type in grammar.closures:
            scopes.append((prefix, outer))
            continue
        name = (prefix + name_of(node, around[-1] if around else None))[-_NAME_LENGTH:]
        is_function = node.type not in grammar.scopes
        scopes.append((f"{name}.", node if is_function else outer))
        if is_function:
            yield name, node, outer
