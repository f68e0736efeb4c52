"""Helpers for the conditions whose shape suggests a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from sabotage.changes import Codebase
from sabotage.languages.node.refactoring import is_typed
from sabotage.languages.trees import navigation as nav
from sabotage.languages.trees.layout import at_top, styled
from sabotage.languages.trees.scopes import variables
from sabotage.languages.trees.source import Source, swap, text_of
from sabotage.languages.trees.wording import Work, mentions, place


@dataclass(frozen=True)
class _Predicate:
    """A helper that returns `test`. In TypeScript, `returns` keeps what the test narrowed."""

    name: str
    parameters: tuple[str, ...]
    test: str
    takes: str = "unknown"
    returns: str = "boolean"


_Use = tuple[_Predicate, tuple[str, ...]]


def extracted_predicates(code: Codebase, source: Source) -> Iterator[Work]:
    local = {each.name for each in variables(source) if each.is_local}
    found: dict[_Predicate, list[tuple[Node, tuple[str, ...]]]] = {}
    for node in source.nodes("binary_expression"):
        if use := _use(source, node, local):
            found.setdefault(use[0], []).append((node, use[1]))
    for predicate, uses in found.items():
        if not mentions(source.text, predicate.name):
            yield _extracted(source, predicate, uses)


def _use(source: Source, node: Node, local: set[str]) -> _Use | None:
    use = _nullish(node) or _type_test(node) or _choice(node, local) or _both(source, node, local)
    # `typeof` is the one way to touch a global that may not exist.
    return use if use and use[1][0] in local and not _is_whole_body(node) else None


def _is_whole_body(node: Node) -> bool:
    function = nav.enclosing(node, *nav.FUNCTIONS)
    is_returned = nav.parent(node).type in ("return_statement", "arrow_function")
    return not function or is_returned or function.end_point[0] - function.start_point[0] < 3


def _extracted(source: Source, it: _Predicate, uses: list[tuple[Node, tuple[str, ...]]]) -> Work:
    takes, returns = (f": {it.takes}", f": {it.returns}") if is_typed(source) else ("", "")
    listed = ", ".join(name + takes for name in it.parameters)
    helper = styled(source, f"function {it.name}({listed}){returns} {{\n\treturn @;\n}}")
    where = place(source, (nav.function_around(node) for node, _ in uses))
    calls = [swap(node, f"{it.name}({', '.join(arguments)})") for node, arguments in uses]
    return Work(
        (f"Extract {it.name} from {where}", f"Move a condition in {where} into {it.name}"),
        [at_top(source, helper.replace("@", it.test), is_function=True), *calls],
    )


def _nullish(node: Node) -> _Use | None:
    found = re.fullmatch(
        r"(\w+) === (null|undefined) \|\| \1 === (?!\2)(null|undefined)", text_of(node)
    )
    test, returns = "value === null || value === undefined", "value is null | undefined"
    return found and (_Predicate("isNullish", ("value",), test, returns=returns), (found[1],))


def _type_test(node: Node) -> _Use | None:
    found = re.fullmatch(r"typeof (\w+) === (.(string|number|boolean|function).)", text_of(node))
    if not found:
        return None
    kind = "Function" if found[3] == "function" else found[3]
    test, name = f"typeof value === {found[2]}", f"is{found[3].title()}"
    return _Predicate(name, ("value",), test, returns=f"value is {kind}"), (found[1],)


def _choice(node: Node, local: set[str]) -> _Use | None:
    """A name that is one of several strings, for which a loop skips a round."""
    term = r"""=== (?:"[^"]*"|'[^']*'|[A-Z_]{3,})"""
    found = re.fullmatch(rf"([a-z]{{3,}}) {term}(?: \|\| \1 {term})+", text_of(node))
    body = nav.field(nav.holder(node), "consequence")
    is_free = not local.intersection(re.findall("[A-Z_]{3,}", text_of(node)))
    if not found or not is_free or not re.fullmatch(r"\W*continue\W*", body):
        return None
    return _Predicate(f"isSkipped{found[1].title()}", (found[1],), text_of(node)), (found[1],)


def _both(source: Source, node: Node, local: set[str]) -> _Use | None:
    pattern = r"((?:Array\.)?is(\w*(?:Object|Array)))\((\w+)\) && \1\((\w+(?:\[\w+\])?)\)"
    found = re.fullmatch(pattern, text_of(node))
    # The helper narrows no types, which only code that works on `any` can do without.
    is_loose = not is_typed(source) or ": any" in text_of(nav.enclosing(node, *nav.FUNCTIONS))
    if not found or found[1] in local or not is_loose:
        return None
    test = f"{found[1]}(left) && {found[1]}(right)"
    return _Predicate(f"areBoth{found[2]}s", ("left", "right"), test, "any"), (found[3], found[4])
