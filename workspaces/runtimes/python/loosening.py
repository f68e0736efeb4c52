"""Rewrite a test file so that a missing name or data file fails only the tests that use it."""

import ast
from contextlib import suppress
from pathlib import Path

# An error from inside a module that is being imported is broken code, and still fails the file.
_GUARD = """
try:
    pass
except (ImportError, AttributeError, NameError, TypeError, OSError) as _error:
    _frames = __import__("traceback").extract_tb(_error.__traceback__)[1:]
    if any(_frame.name == "<module>" for _frame in _frames):
        raise
"""


def loosen(path: Path) -> None:
    """Let each statement of the module, and of its classes, fail by itself."""
    with suppress(SyntaxError, ValueError, OSError):
        module = ast.parse(path.read_bytes())
        module.body = _guarded(module.body)
        path.write_text(ast.unparse(module), encoding="utf-8")


def _guarded(statements: list[ast.stmt]) -> list[ast.stmt]:
    result = []
    for statement in (part for each in statements for part in _one_name_each(each)):
        if isinstance(statement, ast.ClassDef):
            statement.body = _guarded(statement.body)
        elif isinstance(statement, ast.FunctionDef) and statement.name == "pytest_generate_tests":
            statement.body = [_in_guard(*statement.body)]
        result.append(statement if _must_stand_alone(statement) else _in_guard(statement))
    return result


def _one_name_each(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.ImportFrom):
        return [ast.ImportFrom(statement.module, [n], statement.level) for n in statement.names]
    return [statement]


def _must_stand_alone(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or (isinstance(statement, ast.ImportFrom) and statement.module == "__future__")


def _in_guard(*statements: ast.stmt) -> ast.stmt:
    [guard] = ast.parse(_GUARD).body
    assert isinstance(guard, ast.Try)
    guard.body = list(statements)
    return guard
