"""Turn a file of Python tests into a copy that varies its inputs, and records what it sees."""

import ast
import re
from itertools import count

from sabotage.languages.protocol import OBSERVATIONS, VARIANTS
from sabotage.seeded import seeded_key

HELPERS = "observing_helpers"

_MOST_TESTS = 30
_EXPECTS_AN_ERROR = re.compile(r"(pytest\.)?raises|self\.assertRaises\w*")
_ASSERTION = re.compile(r"self\.assert(?!Raises|Warns|Logs)[A-Z]\w*")
# The arguments of these are no input of the code under test.
_TOOLS = re.compile(
    r"(monkeypatch|pytest|mock|mocker|os|time|shutil|subprocess|sys|re|self\.assert\w*)\b.*"
    r"|open|range|len|isinstance|getattr|hasattr|setattr|patch|print"
)


def observing_copy(text: str) -> str | None:
    """The copy's text. None if the file does not parse, or has no test that can be copied."""
    try:
        module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return None
    holders: list[ast.Module | ast.ClassDef] = [module]
    holders += [node for node in module.body if isinstance(node, ast.ClassDef)]
    kept = _drawn([node for holder in holders for node in holder.body])
    for holder in holders:
        holder.body = _with_only(holder.body, kept)
    for test in kept:
        make_observing(test)
    _import_helpers(module)
    return ast.unparse(ast.fix_missing_locations(module)) + "\n" if kept else None


def make_observing(test: ast.FunctionDef) -> None:
    """Rewrite one test in place."""
    observing = _Observing()
    test.body = [observing.visit(statement) for statement in test.body]
    settings = ast.Constant(VARIANTS), ast.Constant(OBSERVATIONS)
    test.decorator_list.append(_helper("observed", *settings))


def _drawn(statements: list[ast.stmt]) -> list[ast.FunctionDef]:
    plain = [node for node in statements if isinstance(node, ast.FunctionDef) and _is_test(node)]
    return sorted(plain, key=lambda node: seeded_key(0, node.name))[:_MOST_TESTS]


def _with_only(body: list[ast.stmt], tests: list[ast.FunctionDef]) -> list[ast.stmt]:
    return [node for node in body if node in tests or not _is_test(node)] or [ast.Pass()]


def _is_test(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test")


def _import_helpers(module: ast.Module) -> None:
    futures = [n for n, node in enumerate(module.body, 1) if "__future__" in _module_of(node)]
    module.body.insert(max(futures, default=0), ast.Import([ast.alias(HELPERS)]))


def _module_of(node: ast.stmt) -> str:
    return (node.module or "") if isinstance(node, ast.ImportFrom) else ""


def _helper(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Attribute(ast.Name(HELPERS), name), list(arguments), [])


class _Observing(ast.NodeTransformer):
    def __init__(self) -> None:
        self._sites = count()

    def visit_Assert(self, node: ast.Assert) -> ast.Expr:
        return ast.Expr(_helper("see", *map(self.visit, _checked(node.test))))

    def visit_withitem(self, node: ast.withitem) -> ast.AST:
        call = node.context_expr
        if isinstance(call, ast.Call) and _EXPECTS_AN_ERROR.fullmatch(ast.unparse(call.func)):
            return ast.withitem(_helper("raising"), node.optional_vars)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.Call:
        name = ast.unparse(node.func)
        self.generic_visit(node)
        if _ASSERTION.fullmatch(name):
            return _helper("see", *node.args)
        if not _TOOLS.fullmatch(name):
            node.args = list(map(self._varied, node.args))
            for keyword in node.keywords:
                keyword.value = self._varied(keyword.value)
        return node

    def _varied(self, argument: ast.expr) -> ast.expr:
        if isinstance(argument, ast.Constant | ast.Name | ast.List | ast.Tuple | ast.JoinedStr):
            return _helper("vary", ast.Constant(next(self._sites)), argument)
        return argument


def _checked(test: ast.expr) -> list[ast.expr]:
    """The values that an assertion looks at. A whole value shows more than a verdict on it."""
    match test:
        case ast.Compare(left=left, comparators=others):
            return [each for each in (left, *others) if not isinstance(each, ast.Constant)]
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            return _checked(inner)
        case ast.BoolOp(values=values):
            return [each for value in values for each in _checked(value)]
        case ast.Call(func=ast.Attribute(value=whole, attr="startswith" | "endswith")):
            return [whole]
    return [test]
