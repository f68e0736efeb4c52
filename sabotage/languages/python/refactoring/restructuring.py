"""Small changes to the shape of a function's statements."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise

from sabotage.languages.python.refactoring.modules import (
    Function,
    Module,
    Splice,
    holds,
    string_of,
    within,
)

_Edits = Iterator[list[Splice]]
_EXITS = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_OPPOSITES = {ast.Is: "is not", ast.IsNot: "is", ast.In: "not in", ast.NotIn: "in"}
_LOOSE = (ast.IfExp, ast.Lambda, ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Tuple, ast.Starred)
# Short choices become expressions and long ones statements, so none flips back.
_SHORT_CHOICE, _LONG_CHOICE, _LONG_RETURN = 60, 70, 40


def _is_plain(module: Module, *nodes: ast.expr) -> bool:
    """Whether each is on one line, and needs no brackets as part of a larger expression."""
    return not any(isinstance(node, _LOOSE) or "\n" in module.code(node) for node in nodes)


def _has_comment(module: Module, first: ast.stmt, last: ast.stmt) -> bool:
    return "#" in module.text[module.start(first) : module.below(last)]


def early_exits(module: Module, function: Function) -> _Edits:
    if any(
        "\n" in string_of(each) and each.lineno != each.end_lineno
        for each in function.every(ast.Constant)
    ):
        return
    for holder, block in function.blocks():
        for node in block:
            if isinstance(node, ast.If) and module.code(node).startswith("if"):
                yield _without_else(module, node)
                if node is block[-1] and block is getattr(holder, "body", None):
                    yield _as_guard(module, holder, node)


def _dedented(module: Module, start: int, block: list[ast.stmt], margin: str) -> str:
    text = module.text[start : module.below(block[-1])]
    return re.sub(rf"(?m)^{re.escape(module.margin(block[0]))}", margin, text)


def _without_else(module: Module, node: ast.If) -> list[Splice]:
    start = module.below(node.body[-1])
    found = re.compile(r"(\n*)[ \t]*else:\n").match(module.text, start)
    if not (found and node.orelse and isinstance(node.body[-1], _EXITS)):
        return []
    rest = _dedented(module, found.end(), node.orelse, module.margin(node))
    return [Splice(start, module.below(node), found[1] + rest)]


def _as_guard(module: Module, holder: ast.AST, node: ast.If) -> list[Splice]:
    exits = {ast.FunctionDef: "return", ast.For: "continue", ast.While: "continue"}
    is_simple = module.lines[node.lineno - 1].endswith(f"if {module.code(node.test)}:")
    is_long = len(node.body) >= 3 and not isinstance(node.body[-1], _EXITS)
    if node.orelse or type(holder) not in exits or not (is_simple and is_long):
        return []
    margin = module.margin(node)
    rest = _dedented(module, module.line_start(node.lineno + 1), node.body, margin)
    guard = f"if {_negated(module, node.test)}:\n{margin}{module.indent}{exits[type(holder)]}\n"
    return [Splice(module.start(node), module.below(node), f"{guard}\n{rest}")]


def _negated(module: Module, test: ast.expr) -> str:
    match test:
        case ast.UnaryOp(op=ast.Not()):
            return module.code(test).removeprefix("not").lstrip()
        case ast.Compare(
            left=ast.Name() | ast.Attribute() | ast.Constant() as left,
            ops=[operator],
            comparators=[ast.Name() | ast.Attribute() | ast.Constant() as right],
        ) if type(operator) in _OPPOSITES:
            return f"{module.code(left)} {_OPPOSITES[type(operator)]} {module.code(right)}"
        case ast.Name() | ast.Attribute() | ast.Call() | ast.Subscript():
            return f"not {module.code(test)}"
    return f"not ({module.code(test)})"


def conditionals(module: Module, function: Function) -> _Edits:
    for node in function.every(ast.stmt):
        if isinstance(node, ast.If | ast.Assign | ast.Return) and not _has_comment(
            module, node, node
        ):
            yield _as_expression(module, node)
            yield _as_statement(module, node)


def _as_expression(module: Module, node: ast.stmt) -> list[Splice]:
    match node:
        case ast.If(
            test=test,
            body=[ast.Assign(targets=[ast.Name(id=name)], value=first)],
            orelse=[ast.Assign(targets=[ast.Name(id=other)], value=second)],
        ) if name == other and _is_plain(module, test, first, second):
            choice = "{} if {} else {}".format(*map(module.code, (first, test, second)))
            if len(choice) <= _SHORT_CHOICE and module.code(node).startswith("if"):
                return [module.replacing(node, f"{name} = {choice}")]
    return []


def _as_statement(module: Module, node: ast.stmt) -> list[Splice]:
    choice, margin = getattr(node, "value", None), module.margin(node)
    if not isinstance(choice, ast.IfExp) or not margin.isspace():
        return []
    parts = choice.test, choice.body, choice.orelse
    is_return = isinstance(node, ast.Return)
    is_long = len(module.code(choice)) > (_LONG_RETURN if is_return else _LONG_CHOICE)
    if not is_long or not _is_plain(module, *parts):
        return []
    lead = module.text[module.start(node) : module.start(choice)].rstrip("( \t\n")
    test, first, second = map(module.code, parts)
    inner = margin + module.indent
    rest = margin if is_return else f"{margin}else:\n{inner}"
    return [module.replacing(node, f"if {test}:\n{inner}{lead} {first}\n{rest}{lead} {second}")]


def comprehensions(module: Module, function: Function) -> _Edits:
    # A handler could see the list half filled.
    if not function.has_plain_scope or function.every(ast.Try) or "super()" in function.text:
        return
    for _, block in function.blocks():
        for start, loop in pairwise(block):
            match start:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=ast.List(elts=[]) as empty)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.List(elts=[]) as empty)
                ) if isinstance(loop, ast.For) and _keeps_to_itself(function, loop, name):
                    if not _has_comment(module, start, loop):
                        yield _as_comprehension(module, empty, loop, name)


def _keeps_to_itself(function: Function, loop: ast.For, result: str) -> bool:
    inside = within([loop], ast.Name)
    variables = {name.id for name in within([loop.target], ast.Name)}
    leaks = any(name.id in variables and name not in inside for name in function.every(ast.Name))
    is_tied = loop.orelse or holds([loop], ast.NamedExpr, ast.Yield, ast.YieldFrom, ast.Await)
    return not leaks and not is_tied and sum(name.id == result for name in inside) == 1


def _as_comprehension(module: Module, empty: ast.expr, loop: ast.For, name: str) -> list[Splice]:
    body, tests = loop.body, []
    match body:
        case [ast.If(test=test, body=kept, orelse=[])]:
            body, tests = kept, [test]
    match body:
        case [ast.Expr(value=ast.Call(func=method, args=[item]))] if module.code(
            method
        ) == f"{name}.append" and _is_plain(module, item, loop.iter, *tests):
            parts = [
                module.code(item),
                f"for {module.code(loop.target)} in {module.code(loop.iter)}",
            ]
            parts += [f"if {module.code(test)}" for test in tests]
            splice = module.replacing(empty, f"[{' '.join(parts)}]", loop)
            if not module.fits([splice]):
                splice = splice._replace(
                    text=f"[{_one_a_line(module, module.margin(loop), parts)}]"
                )
            return [splice]
    return []


def _one_a_line(module: Module, margin: str, parts: list[str]) -> str:
    return "".join(f"\n{margin}{module.indent}{part}" for part in parts) + f"\n{margin}"


def f_strings(module: Module, function: Function) -> _Edits:
    inner = set(within(function.every(ast.JoinedStr), ast.expr))
    for node in function.every(ast.expr):
        match node:
            case (
                ast.BinOp(left=ast.Constant() as text, op=ast.Mod(), right=ast.Tuple(elts=values))
                | ast.Call(
                    func=ast.Attribute(value=ast.Constant() as text, attr="format"),
                    args=values,
                    keywords=[],
                )
            ) if node not in inner:
                yield _as_f_string(module, node, module.code(text), list(map(module.code, values)))


def _as_f_string(module: Module, node: ast.expr, literal: str, values: list[str]) -> list[Splice]:
    field, special = (
        (r"%([sr])", "%{}") if isinstance(node, ast.BinOp) else (r"\{(?:!([sr]))?\}", "{}")
    )
    pieces = re.split(field, literal)
    is_simple = re.fullmatch(r"\"[^\"\n]*\"|'[^'\n]*'", literal) and set(special).isdisjoint(
        "".join(pieces[::2])
    )
    are_names = all(re.fullmatch(r"[^\W\d][\w.]*", value) for value in values)
    if not (is_simple and are_names and 0 < len(values) == len(pieces) // 2):
        return []
    pieces[1::2] = (
        f"{{{value}!{conversion}}}" if conversion else f"{{{value}}}"
        for value, conversion in zip(values, pieces[1::2], strict=True)
    )
    return [module.replacing(node, "f" + "".join(pieces))]


def layout(module: Module, function: Function) -> _Edits:
    for node in function.every(ast.stmt):
        line = module.lines[node.lineno - 1]
        if node.lineno == node.end_lineno and line.strip() == module.code(node):
            yield _unpacked(module, node)
            if len(line) > module.width - 16:
                yield _wrapped(module, node)


def _unpacked(module: Module, node: ast.stmt) -> list[Splice]:
    """`a, b = x, y` as two statements."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)) if len(
            names
        ) == len(values) and _is_plain(module, *values):
            read = {each.id for each in within(values, ast.Name)}
            if all(isinstance(name, ast.Name) and name.id not in read for name in names):
                lines = map("{} = {}".format, map(module.code, names), map(module.code, values))
                return [module.replacing(node, f"\n{module.margin(node)}".join(lines))]
    return []


def _wrapped(module: Module, node: ast.stmt) -> list[Splice]:
    """A call or a dict, with one item on each line."""
    value = getattr(node, "value", None)
    if isinstance(value, ast.Call) and not holds([value], ast.NamedExpr, ast.Yield):
        parts = [*map(module.code, value.args), *map(module.code, value.keywords)]
        lead, closing = f"{module.code(value.func)}(", ")"
    elif isinstance(value, ast.Dict):
        pairs = zip(value.keys, value.values, strict=True)
        parts = [f"{module.code(key)}: {module.code(item)}" for key, item in pairs if key]
        lead, closing = "{", "}"
    else:
        return []
    if len(parts) < 3 or module.code(value) != lead + ", ".join(parts) + closing:
        return []
    lines = _one_a_line(module, module.margin(node), [f"{part}," for part in parts])
    return [module.replacing(value, lead + lines + closing)]
