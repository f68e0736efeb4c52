"""Operators that take a statement, or a branch, away."""

import re
from collections.abc import Iterator
from operator import attrgetter

import libcst as cst

from sabotage.languages.python.mutation.rewriting import Replacements
from sabotage.languages.python.mutation.sites import Operator
from sabotage.languages.python.mutation.source import Source, called, only_part, within

_LEAVES = re.compile(r"exit|abort|fail|die|error|fatal|reject", re.IGNORECASE)
_CHECKS = re.compile(r"check|valid|require|ensure|verify|assert|authori[sz]e|guard", re.IGNORECASE)
_UPDATES = {"add", "append", "extend", "update", "remove", "discard", "pop", "clear", "reverse"}
_body = attrgetter("body")


def _leaves(suite: cst.BaseSuite) -> bool:
    """Whether a block ends by refusing to go on."""
    last = suite.body[-1]
    part = last.value if isinstance(last, cst.Expr) else only_part(last) or last
    jumps = cst.Raise | cst.Return | cst.Continue | cst.Break
    return isinstance(part, jumps) or bool(_LEAVES.search(called(part)))


def _without_branch(node: cst.If, source: Source) -> Iterator[Replacements]:
    if within(node.test, cst.NamedExpr):  # The code below may need that name.
        return
    is_elif = isinstance(source.parent(node), cst.If)
    if isinstance(node.orelse, cst.If) or (is_elif and node.orelse):
        yield {node: node.orelse.with_changes(leading_lines=node.leading_lines)}
    elif node.orelse is None and (is_elif or source.can_remove(node)):
        yield {node: None}


def _drop_guard(node: cst.If, source: Source) -> Iterator[Replacements]:
    if _leaves(node.body) and "__name__" not in source.code(node.test):
        yield from _without_branch(node, source)


def _drop_branch(node: cst.If, source: Source) -> Iterator[Replacements]:
    is_short = len(within(node.body, cst.SimpleStatementLine)) <= 3
    if not _leaves(node.body) and is_short and source.enclosing(node, cst.FunctionDef):
        yield from _without_branch(node, source)


def _drop_check(node: cst.SimpleStatementLine, source: Source) -> Iterator[Replacements]:
    part = only_part(node)
    is_check = part and (isinstance(part, cst.Assert) or _CHECKS.search(called(part)))
    if is_check and source.can_remove(node):
        yield {node: None}


def _drop_checking_decorator(node: cst.Decorator, source: Source) -> Iterator[Replacements]:
    name = source.code(node.decorator).partition("(")[0]
    if _CHECKS.search(name) or re.search("admin|auth|login", name.rpartition(".")[2]):
        yield {node: None}


def _drop_update(node: cst.SimpleStatementLine, source: Source) -> Iterator[Replacements]:
    part = only_part(node)
    stores = isinstance(part, cst.Assign) and isinstance(part.targets[0].target, cst.Subscript)
    updates = isinstance(part, cst.AugAssign | cst.Del) or (part and called(part) in _UPDATES)
    if (stores or updates) and source.can_remove(node):
        yield {node: None}


def _drop_step(node: cst.SimpleStatementLine, source: Source) -> Iterator[Replacements]:
    """Drop a step such as `text = cleaned(text)`, so that the value goes on as it was."""
    match only_part(node):
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(value=name))], value=value):
            if any(each.value == name for each in source.variables(value)):
                yield from [{node: None}] if source.can_remove(node) else []


def _drop_sorting(node: cst.SimpleStatementLine, source: Source) -> Iterator[Replacements]:
    part = only_part(node)
    if part and called(part) == "sort" and source.can_remove(node):
        yield {node: None}


def _swallow_error(node: cst.ExceptHandler, source: Source) -> Iterator[Replacements]:
    """Swallow an error.

    The handler does nothing; or, where the `try` returned a value, returns an empty one.
    """
    if not _leaves(node.body):
        return
    attempt = source.parent(node)
    returns = isinstance(attempt, cst.Try) and within(attempt.body, cst.Return)
    for text in ("pass", "return None", "return {}") if returns else ("pass",):
        if source.code(node.body).strip() != text:
            quiet = cst.IndentedBlock([cst.parse_statement(text)], indent=_indent(node.body))
            yield {node: node.with_changes(body=quiet, name=None)}


def _indent(suite: cst.BaseSuite) -> str | None:
    return suite.indent if isinstance(suite, cst.IndentedBlock) else None


OPERATORS = (
    Operator("drop-guard", cst.If, _drop_guard, removes=True, trigger=_body),
    Operator("drop-branch", cst.If, _drop_branch, removes=True, trigger=_body),
    Operator("drop-check", cst.SimpleStatementLine, _drop_check),
    Operator("drop-check", cst.Decorator, _drop_checking_decorator),
    Operator("drop-update", cst.SimpleStatementLine, _drop_update),
    Operator("drop-update", cst.SimpleStatementLine, _drop_step),
    Operator("drop-sort", cst.SimpleStatementLine, _drop_sorting),
    Operator("swallow-error", cst.ExceptHandler, _swallow_error, trigger=_body),
)
