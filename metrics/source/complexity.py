"""Cyclomatic and cognitive complexity of each function."""

from collections.abc import Iterator

from tree_sitter import Node

from metrics.source.facts import Unit
from metrics.source.lines import between
from metrics.source.profiles import Profile
from metrics.source.ranges import Tally, with_ancestors
from metrics.source.syntax import Syntax, field, first_line, last_line, parts, text

_DECISIONS = (
    *("if_statement", "elif_clause", "conditional_expression"),
    *("for_statement", "while_statement", "except_clause"),
)
_BRANCHES = (
    *_DECISIONS,
    *("boolean_operator", "if_clause", "assert_statement", "generator_expression"),
    *("list_comprehension", "set_comprehension", "dictionary_comprehension"),
)
_NESTING = (*_DECISIONS, "else_clause")
_FLAT_JUMPS = ("boolean_operator", "break_statement", "continue_statement")


def units(syntax: Syntax, lines: list[int], profile: Profile) -> list[Unit]:
    cases = syntax.of("case_clause") if profile.counts_all_code else []
    branches = Tally.of([*syntax.of(*_BRANCHES), *filter(is_refutable, cases)])
    matches = syntax.of("match_statement") if profile.counts_all_code else []
    cognitive = _cognitive_points(syntax, matches)

    def unit(name: str, node: Node) -> Unit:
        if node.type == "class_definition":
            return Unit(name, first_line(node), 0, 0, 0)
        sloc = len(between(lines, first_line(node), last_line(node)))
        return Unit(name, first_line(node), sloc, 1 + branches.within(node), cognitive.within(node))

    if not profile.counts_all_code:
        return [unit(name, node) for name, node in _directly_reached(syntax.root)]
    found = [unit(name, node) for name, node in _all_functions(syntax)]
    functions = with_ancestors(syntax.of("function_definition"))
    outermost = [unit("", node) for node, around in functions if not around]
    return [*found, _without(unit("<module>", syntax.root), outermost)]


def is_refutable(case: Node) -> bool:
    """Whether a `case` can fail to match: anything but `_` or a bare name."""
    pattern = ",".join(text(part) for part in parts(case) if part.type == "case_pattern")
    return not pattern.isidentifier() or pattern in ("None", "True", "False")


def _cognitive_points(syntax: Syntax, matches: list[Node]) -> Tally:
    """Each decision costs one, plus one for each decision around it within its function."""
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
    return Tally(points)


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


def _all_functions(syntax: Syntax) -> Iterator[tuple[str, Node]]:
    for node, around in with_ancestors(syntax.of("function_definition", "class_definition")):
        if node.type == "function_definition":
            yield ".".join(text(field(scope, "name")) for scope in [*around, node]), node


def _without(module: Unit, functions: list[Unit]) -> Unit:
    return module._replace(
        sloc=max(0, module.sloc - sum(function.sloc for function in functions)),
        complexity=module.complexity - sum(function.complexity - 1 for function in functions),
        cognitive=module.cognitive - sum(function.cognitive for function in functions),
    )
