"""Type annotations that a function's own text proves."""

import ast
import re
from collections.abc import Iterator

from sabotage.languages.python.refactoring.modules import (
    Function,
    Module,
    Splice,
    failure_of,
    holds,
)

_LITERALS: dict[type, str] = {ast.JoinedStr: "str"} | {
    node: name
    for name, nodes in {"dict": (ast.Dict, ast.DictComp), "list": (ast.List, ast.ListComp)}.items()
    for node in nodes
}
_BUILTINS = {"len": "int", "repr": "str"} | {name: name for name in ("str", "int", "bool", "float")}
_TESTS = ("isinstance", "hasattr", "any", "all")


def evident_type(value: ast.expr | None) -> str:
    """An expression's type, or nothing if that takes more than a look."""
    match value:
        case None | ast.Constant(value=None):
            return "None"
        case ast.Constant(value=str() | int() | float() | bytes() as constant):
            return type(constant).__name__
        case ast.Call(func=ast.Name(id=name)):
            return "bool" if name in _TESTS else _BUILTINS.get(name, "")
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str()), attr="join" | "format")):
            return "str"
        case ast.UnaryOp(op=ast.Not()) | ast.Compare(ops=[ast.Is() | ast.IsNot() | ast.In()]):
            return "bool"
    return _LITERALS.get(type(value), "")


def true_annotations(module: Module, function: Function) -> Iterator[list[Splice]]:
    # A decorator may act on annotations.
    if function.node.decorator_list or function.is_stub or "# type:" in function.text:
        return
    yield from _from_defaults(module, function)
    head = module.text[: module.start(function.node.body[0])]
    closing = re.compile(r"\)(:)[ \t]*(#.*)?\n").search(head, module.start(function.node))
    if closing and not function.node.returns and (returned := _returned_type(function)):
        yield [Splice(closing.start(1), closing.start(1), f" -> {returned}")]


def _from_defaults(module: Module, function: Function) -> Iterator[list[Splice]]:
    spec = function.node.args
    pairs = [
        *zip(reversed(spec.args), reversed(spec.defaults), strict=False),
        *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
    ]
    for parameter, default in pairs:
        kind = evident_type(default)
        takes_anything = (
            parameter.arg in ("default", "value", "fallback") or "time" in parameter.arg
        )
        if default and kind in ("bool", "int", "str") and not takes_anything:
            gap = module.end(parameter), module.start(default)
            if not parameter.annotation and module.text[slice(*gap)] == "=":
                yield [Splice(*gap, f": {kind} = ")]


def _returned_type(function: Function) -> str:
    if holds(function.body, ast.Yield, ast.YieldFrom, ast.FunctionDef, ast.AsyncFunctionDef):
        return ""
    last = function.body[-1]
    kinds = {evident_type(each.value) for each in function.every(ast.Return)}
    if not isinstance(last, ast.Return | ast.Raise) and not failure_of(last):
        kinds.add("None")
    return kinds.pop() if len(kinds) == 1 else ""
