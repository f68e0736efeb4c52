"""Reading JSON files and checking their shape. A wrong shape raises ValueError."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pinionlib.faults import Fault

NAME = "[a-z][a-z0-9-]*"

T = TypeVar("T")


def load(path: Path, code: str, parse: Callable[[Any], T]) -> T:
    """Parse a file, and report whatever is wrong with it as the fault `code`."""
    try:
        return parse(json.loads(path.read_text(encoding="utf-8")))
    except (OSError, ValueError) as error:
        raise Fault(code, f"{path}: {error}") from error


def expect(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise ValueError(f"expected {kind.__name__}, found {value!r}")
    return value


def fields(value: Any, **defaults: Any) -> dict[str, Any]:
    """An object with its defaults filled in. Each value must have the type of its default."""
    for key, given in expect(value, dict).items():
        if key not in defaults:
            raise ValueError(f"unknown key {key!r}")
        expect(given, type(defaults[key]))
    return defaults | value


def matching(pattern: str, value: Any) -> re.Match[str]:
    found = re.fullmatch(pattern, expect(value, str))
    if not found:
        raise ValueError(f"{value!r} is not valid here")
    return found


def parse_name(value: Any) -> str:
    return matching(NAME, value).group()


def by_name(value: dict[str, Any], parse: Callable[[Any], T]) -> dict[str, T]:
    """An object whose keys are names, with each value parsed."""
    return {parse_name(key): parse(item) for key, item in value.items()}


def alternatives(value: Any, parse_term: Callable[[str], T]) -> list[list[T]]:
    """The terms of each alternative in text such as `a b || c`."""
    groups = [part.split() for part in expect(value, str).split("||")]
    if not all(groups):
        raise ValueError(f"{value!r} has an empty alternative")
    return [[parse_term(word) for word in group if word != "*"] for group in groups]
