"""Work out the expressions of GitHub Actions, as far as they are known before a run."""

import ast
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

_EXPRESSION = re.compile(r"(?s)\$\{\{(.*?)\}\}")
_TOKEN = re.compile(r"'(?:[^']|'')*'|\d[\d.]*|[A-Za-z_][\w.*-]*\(?|&&|\|\||!=?")
_OPERATORS = {"&&": " and ", "||": " or ", "!": "~", "!=": "!="}
_LITERALS = {"true": True, "false": False, "null": None}


class Unknown(Exception):
    """An expression needs something that only a real run has. The message names it."""


def as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


def _contains(whole: object, part: object) -> bool:
    items = [*map(_folded, whole)] if isinstance(whole, list) else _folded(whole)
    return _folded(part) in items


def _folded(value: object) -> str:
    return as_text(value).lower()


_FUNCTIONS: dict[str, Callable[..., object]] = {
    **dict.fromkeys(("success", "always"), lambda: True),
    **dict.fromkeys(("failure", "cancelled"), lambda: False),
    "contains": _contains,
    "startswith": lambda whole, part: _folded(whole).startswith(_folded(part)),
    "endswith": lambda whole, part: _folded(whole).endswith(_folded(part)),
    "fromjson": json.loads,
    "format": lambda text, *values: re.sub(r"\{(\d+)\}", lambda n: str(values[int(n[1])]), text),
}


@dataclass(frozen=True)
class Context:
    """What expressions can name. A name that is not among the `values` is unknown."""

    values: Mapping[str, object]

    def having(self, prefix: str, values: Mapping[Any, object]) -> "Context":
        return Context({**self.values, **{f"{prefix}.{n}".lower(): v for n, v in values.items()}})

    def filled(self, given: object) -> Any:
        """A value of a workflow, with its expressions worked out. Raises Unknown."""
        if not isinstance(given, str):
            return given
        if given.count("${{") == 1 and (whole := _EXPRESSION.fullmatch(given.strip())):
            return self._value(whole[1])
        return _EXPRESSION.sub(lambda use: as_text(self._value(use[1])), given)

    def text(self, given: object) -> str:
        return as_text(self.filled(given))

    def holds(self, condition: object) -> bool:
        """Whether an `if` is true, where all has gone well so far. Raises Unknown."""
        text = as_text(condition)
        return bool(self.filled(text) if "${{" in text else self._value(text))

    def _value(self, expression: str) -> Any:
        source = _TOKEN.sub(_in_python, " ".join(expression.split()))
        try:
            return self._of(ast.parse(source.strip(), mode="eval").body)
        except (SyntaxError, ValueError, TypeError, LookupError, RecursionError):
            raise Unknown(expression.strip()) from None

    def _of(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=value):
                return value
            case ast.List(elts=[ast.Constant(value=str(name))]):
                return self._named(name)
            case ast.UnaryOp(op=ast.Invert(), operand=operand):
                return not self._of(operand)
            case ast.BoolOp(op=operator, values=values):
                return self._chained(values, stops_at=isinstance(operator, ast.Or))
            case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as operator], comparators=[to]):
                return self._equal(left, to) == isinstance(operator, ast.Eq)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return _FUNCTIONS[name](*map(self._of, arguments))
        raise ValueError(node)

    def _equal(self, left: ast.expr, right: ast.expr) -> bool:
        # A workflow tests its repository's name to keep forks out. This is no fork.
        if any(ast.unparse(each).startswith("['github.repository") for each in (left, right)):
            return True
        return _folded(self._of(left)) == _folded(self._of(right))

    def _chained(self, values: list[ast.expr], *, stops_at: bool) -> Any:
        for node in values[:-1]:
            if bool(value := self._of(node)) == stops_at:
                return value
        return self._of(values[-1])

    def _named(self, name: str) -> Any:
        holder, _, key = name.rpartition(".")
        if isinstance(unknown := self.values.get(name), Unknown):
            raise unknown
        if name in self.values:
            return self.values[name]
        if isinstance(entry := self.values.get(holder), dict):
            return {str(each).lower(): value for each, value in entry.items()}.get(key)
        if re.fullmatch(r"needs\.[\w-]+\.result", name):
            return "success"
        if name.startswith(("matrix.", "inputs.")):
            return None
        raise Unknown(name)


def _in_python(token: re.Match[str]) -> str:
    """A token as Python's parser reads it. A name becomes a list, since it may hold a hyphen."""
    text, word = token[0], token[0].lower()
    if text.startswith("'"):
        return repr(text[1:-1].replace("''", "'"))
    if text[0].isdigit() or text.endswith("("):
        return word
    return _OPERATORS.get(text) or repr(_LITERALS.get(word, [word]))
