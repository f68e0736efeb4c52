"""Ordinary pytest tests, written from what a canary saw."""

import ast
import re
from contextlib import suppress
from textwrap import indent
from typing import Any

from sabotage.languages.protocol import Shown
from sabotage.languages.python.observing import HELPERS, make_observing

_RAISES = re.compile(r"raises (\w+)")


def from_call(imports: str, call: str, outcome: str, name: str) -> str:
    """A test that a generated call has its outcome, such as `gives 3` or `raises KeyError`."""
    value = re.sub(r"(?s)^gives | and (leaves|prints) .*", "", outcome)
    body = _expecting_error(call, value) if _RAISES.match(value) else _assertion(call, value)
    return f"def test_{name}():\n{indent(imports, '    ')}\n\n{indent(body, '    ')}\n"


def from_observed(text: str, shown: Shown) -> str | None:
    """A test of a file, on the inputs of one variant, and with one assertion.

    Values are counted as if each check ran once, so the result must be tried before it is trusted.
    """
    *holders, name = shown.test.partition("::")[2].partition("[")[0].split("::")
    with suppress(SyntaxError, ValueError, StopIteration):
        module = ast.parse(text)
        holder = next(
            (n for n in module.body if isinstance(n, ast.ClassDef) and n.name in holders), None
        )
        tests = (each for each in (holder or module).body if isinstance(each, ast.FunctionDef))
        test = _plain(next(each for each in tests if each.name == name), shown)
        if holder:
            holder.name += shown.name.title().replace("_", "")
            others = (n for n in holder.body if not getattr(n, "name", "").startswith("test"))
            holder.body = [*others, test]
        return ast.unparse(ast.fix_missing_locations(holder or test)) + "\n"
    return None


def _plain(test: ast.FunctionDef, shown: Shown) -> ast.FunctionDef:
    cases = [each for each in test.decorator_list if "parametrize" in ast.unparse(each)]
    kept = [each for each in test.decorator_list if each not in cases]
    make_observing(test)
    rewriter = _Rewriter(shown)
    body = rewriter.visit(ast.Module(test.body, [])).body
    if _RAISES.match(shown.value) and not rewriter.has_asserted:
        lines = "\n".join(ast.unparse(ast.fix_missing_locations(each)) for each in body)
        body = ast.parse(_expecting_error(lines, shown.value)).body
    fixed = _fixed_arguments(test, cases, shown)
    used = {node.id for each in body for node in ast.walk(each) if isinstance(node, ast.Name)}
    given = ast.parse("\n".join(f"{name} = {shown.inputs[name]}" for name in fixed if name in used))
    test.args.args = [each for each in test.args.args if each.arg not in fixed]
    test.name, test.body, test.decorator_list = f"{test.name}_{shown.name}", given.body + body, kept
    return test


def _fixed_arguments(test: ast.FunctionDef, cases: list[ast.expr], shown: Shown) -> list[str]:
    """The arguments that one case of a parametrized test gives a value."""
    lists = (
        ast.unparse(each.args[0]) for each in cases if isinstance(each, ast.Call) and each.args
    )
    named = re.findall(r"\w+", " ".join(lists))
    return [each.arg for each in test.args.args if each.arg in named and each.arg in shown.inputs]


class _Rewriter(ast.NodeTransformer):
    """The way back from an observing test. All that follows the value in question is dropped."""

    def __init__(self, shown: Shown) -> None:
        self._shown, self._passed = shown, 0
        self.has_asserted = False

    def visit(self, node: ast.AST) -> Any:
        is_over = isinstance(node, ast.stmt) and self._passed > self._shown.place
        return None if is_over else super().visit(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if not _calls(node, "vary"):
            return node
        new = self._shown.inputs.get(ast.unparse(node.args[0]))
        return ast.parse(new, mode="eval").body if new else node.args[1]

    def visit_Expr(self, node: ast.Expr) -> list[ast.stmt]:
        self.generic_visit(node)
        if not (isinstance(node.value, ast.Call) and _calls(node.value, "see")):
            return [node]
        kept: list[ast.stmt] = []
        for value in node.value.args[: self._shown.place + 1 - self._passed]:
            if self._comes_to_it() and not _RAISES.match(self._shown.value):
                kept += ast.parse(_assertion(ast.unparse(value), self._shown.value)).body
            elif any(isinstance(each, ast.Call) for each in ast.walk(value)):
                kept.append(ast.Expr(value))
        return kept or [ast.Pass()]

    def visit_With(self, node: ast.With) -> list[ast.stmt]:
        self.generic_visit(node)
        if not _calls(node.items[0].context_expr, "raising"):
            return [node]
        lines = "\n".join(ast.unparse(ast.fix_missing_locations(each)) for each in node.body)
        if not self._comes_to_it():
            return ast.parse(f"try:\n{indent(lines, '    ')}\nexcept Exception:\n    pass").body
        self.has_asserted = True
        is_error = _RAISES.match(self._shown.value)
        return ast.parse(_expecting_error(lines, self._shown.value) if is_error else lines).body

    def _comes_to_it(self) -> bool:
        self._passed += 1
        return self._passed == self._shown.place + 1


def _calls(node: ast.expr, helper: str) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func) == f"{HELPERS}.{helper}"


def _assertion(expression: str, value: str) -> str:
    try:
        ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return f"assert repr({expression}) == {value!r}"
    operator = "is" if value in ("None", "True", "False") else "=="
    return ast.unparse(ast.parse(f"assert ({expression}) {operator} {value}"))


def _expecting_error(lines: str, outcome: str) -> str:
    kind = outcome.removeprefix("raises ").partition(":")[0]
    block = f"with pytest.raises(BaseException) as caught:\n{indent(lines, '    ')}"
    return f"import pytest\n\n{block}\nassert caught.typename == {kind!r}"
