"""Make up arguments for a function, from its signature and the constants near it."""

import collections.abc
import enum
import inspect
import random
import types
import typing
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import PurePath
from typing import Any

_WORDS = (
    *("", "a", "abc", "Hello World", " padded ", "a,b", "one-two_three", "1", "42", "1.5"),
    *(".", "dir/name.txt", "UPPER", "x" * 40, "caf\N{LATIN SMALL LETTER E WITH ACUTE}", "a\nb"),
)
_NUMBERS = (-1, 0, 1, 2, 3, 5, 10, 100, 1000, 12345)
_GUESSES = (str, str, int, int, float, list[int], list[str], dict[str, int], bool)
_MAX_DEPTH = 3


class ValueMaker:
    """A source of made-up values.

    Equal seeds give equal values, so that a call can be made again in another process.
    """

    def __init__(self, seed: str, constants: Sequence[Any]) -> None:
        self._random = random.Random(seed)
        self._words = [each for each in constants if isinstance(each, str)] or [""]
        numbers = [each for each in constants if isinstance(each, int)]
        self._numbers = [number + step for number in numbers for step in (-1, 0, 1)] or [0]
        # Parameters without a type mostly get the same one, or they would rarely fit together.
        self._usual = self._random.choice(_GUESSES)
        self._made: list[tuple[object, str]] = []
        self.imports: set[str] = set()

    def source(self, value: Any) -> str:
        """Code that makes one of its values again, once it has the `imports`."""
        if type(value) in (list, tuple) and len(value) > 0:
            items = ", ".join(map(self.source, value))
            return f"[{items}]" if type(value) is list else f"({items},)"
        if isinstance(value, enum.Enum):
            return f"{self.name(type(value))}.{value.name}"
        if isinstance(value, PurePath | Decimal):
            return f"{self.name(type(value))}({str(value)!r})"
        return next((text for made, text in self._made if made is value), None) or repr(value)

    def name(self, thing: Any) -> str:
        self.imports.add(f"from {thing.__module__} import {thing.__name__}")
        return str(thing.__name__)

    def listing(self, bound: inspect.BoundArguments) -> str:
        """Arguments as code, without those that are the default."""
        parameters, words, is_named = bound.signature.parameters, [], False
        for name, value in bound.arguments.items():
            is_named |= parameters[name].default is not inspect.Parameter.empty
            is_named |= parameters[name].kind == inspect.Parameter.KEYWORD_ONLY
            if value is not parameters[name].default:
                words.append(f"{name}=" * is_named + self.source(value))
        return ", ".join(words)

    def arguments(self, target: Callable[..., Any], depth: int = 0) -> inspect.BoundArguments:
        signature, hints = inspect.signature(target), _hints(target)
        bound = signature.bind_partial()
        for name, each in signature.parameters.items():
            is_optional = each.default is not each.empty
            if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
                continue
            if is_optional and self._random.random() < 0.5:
                bound.arguments[name] = each.default
                continue
            like_default = type(each.default) if is_optional and each.default is not None else Any
            bound.arguments[name] = self.value(hints.get(name, like_default), depth)
        return bound

    def value(self, kind: Any, depth: int = 0) -> Any:
        origin, parts = typing.get_origin(kind) or kind, typing.get_args(kind)
        if origin is typing.Literal:
            return self._random.choice(parts)
        if origin in (typing.Union, types.UnionType):
            return self.value(self._random.choice(parts), depth)
        if origin in (Any, object) or not isinstance(origin, type):
            guess = self._usual if self._random.random() < 0.7 else self._random.choice(_GUESSES)
            return self.value(guess if depth < _MAX_DEPTH else int, depth + 1)
        simple = self._simple().get(origin)
        return simple() if simple else self._composite(origin, parts, depth + 1)

    def _simple(self) -> dict[type, Callable[[], Any]]:
        return {
            type(None): lambda: None,
            bool: lambda: self._random.random() < 0.5,
            int: self._number,
            float: lambda: self._number() + self._random.choice((0.0, 0.0, 0.5)),
            Decimal: lambda: Decimal(self._number()),
            str: self._word,
            bytes: lambda: self._word().encode(errors="replace"),
        }

    def _number(self) -> int:
        return self._random.choice(self._random.choice((_NUMBERS, self._numbers)))

    def _word(self) -> str:
        own, common = self._random.choice(self._words), self._random.choice(_WORDS)
        return self._random.choice((own, common, common, own + common, common + own))

    def _composite(self, kind: type, parts: tuple[Any, ...], depth: int) -> Any:
        if issubclass(kind, enum.Enum):
            return self._random.choice(list(kind))
        if issubclass(kind, PurePath):
            return kind(self._word())
        if kind.__module__ in ("builtins", "collections.abc"):
            return self._container(kind, parts, depth)
        if depth > _MAX_DEPTH:
            raise TypeError(f"{kind} is nested too deeply")
        bound = self.arguments(kind, depth)
        text = f"{self.name(kind)}({self.listing(bound)})"
        self._made.append((made := kind(*bound.args, **bound.kwargs), text))
        return made

    def _container(self, kind: type, parts: tuple[Any, ...], depth: int) -> Any:
        first, second, *_ = (*parts, Any, Any)
        size = range(self._random.randrange(5))
        if kind is tuple and parts and ... not in parts:
            return tuple(self.value(part, depth) for part in parts)
        if issubclass(kind, collections.abc.Mapping):
            return {self.value((*parts, str)[0], depth): self.value(second, depth) for _ in size}
        if not issubclass(kind, collections.abc.Iterable):
            raise TypeError(f"cannot make up a {kind}")
        build: Any = kind if kind.__module__ == "builtins" else list
        return build(self.value(first, depth) for _ in size)


def _hints(target: Callable[..., Any]) -> dict[str, Any]:
    """A function's type hints.

    Each is resolved alone, since some name a type that only a type checker imports.
    """
    names = vars(inspect.getmodule(target) or typing)
    hints = {}
    for name, parameter in inspect.signature(target).parameters.items():
        if (hint := parameter.annotation) is not parameter.empty:
            with suppress(Exception):
                hints[name] = eval(hint, dict(names)) if isinstance(hint, str) else hint
    return hints
