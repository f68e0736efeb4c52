"""Ordinary pytest tests, written from what a canary saw."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from textwrap import indent
from typing import Any, TypeVar

from sabotage.languages.protocol import Shown
from sabotage.languages.python.observing import HELPERS, make_observing

_Definition = TypeVar("_Definition", ast.ClassDef, ast.FunctionDef)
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
        holder = _named(module.body, holders[0], ast.ClassDef) if holders else None
        test = _plain(_named((holder or module).body, name, ast.FunctionDef), shown)
        if holder:
            holder.name += shown.name.title().replace("_", "")
            others = (n for n in holder.body if not getattr(n, "name", "").startswith("test"))
            holder.body = [*others, test]
        return _code([holder or test]) + "\n"
    return None


def _named(body: list[ast.stmt], name: str, kind: type[_Definition]) -> _Definition:
    return next(node for node in body if isinstance(node, kind) and node.name == name)


def _plain(test: ast.FunctionDef, shown: Shown) -> ast.FunctionDef:
    kept = [each for each in test.decorator_list if "parametrize" not in ast.unparse(each)]
    fixed = _fixed_arguments(test, shown)
    make_observing(test)
    rewriter = _Rewriter(shown)
    body = _code(rewriter.visit(ast.Module(test.body, [])).body)
    body = re.sub(r"(?m)^pass\n", "", body)
    if _RAISES.match(shown.value) and not rewriter.has_asserted:
        body = _expecting_error(body, shown.value)
    given = (f"{name} = {shown.inputs[name]}" for name in fixed if re.search(rf"\b{name}\b", body))
    test.args.args = [each for each in test.args.args if each.arg not in fixed]
    test.name, test.decorator_list = f"{test.name}_{shown.name}", kept
    test.body = ast.parse("\n".join([*given, body])).body
    return test


def _fixed_arguments(test: ast.FunctionDef, shown: Shown) -> list[str]:
    """The arguments that one case of a parametrized test gives a value."""
    marks = "\n".join(map(ast.unparse, test.decorator_list))
    lists = re.findall(r"parametrize\(('.*?'|[(\[].*?[)\]])", marks)
    named = re.findall(r"\w+", " ".join(lists))
    return [each.arg for each in test.args.args if each.arg in named and each.arg in shown.inputs]


def _code(statements: Sequence[ast.stmt]) -> str:
    return "\n".join(ast.unparse(ast.fix_missing_locations(each)) for each in statements)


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
        lines = _code(node.body)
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
