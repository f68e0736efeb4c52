"""Names and phrases for generated work."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sabotage.languages.trees.source import Source, Splice


@dataclass(frozen=True)
class Work:
    """A refactoring: subjects to choose from, edits of its file, and new texts of any files."""

    subjects: tuple[str, ...]
    splices: Iterable[Splice] = ()
    texts: Iterable[tuple[str, str]] = ()


def words(name: str) -> list[str]:
    return [each.lower() for each in re.findall(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*", name)]


def camel(parts: Iterable[str]) -> str:
    first, *rest = parts
    return first + "".join(each.capitalize() for each in rest)


def mentions(text: str, name: str) -> bool:
    return name in text and whole(name).search(text) is not None


def whole(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


def place(source: Source, functions: Iterable[str | None]) -> str:
    """One or two functions by name, or else their file."""
    names = list(dict.fromkeys(functions))
    if len(names) <= 2 and all(names):
        return " and ".join(map(str, names))
    return source.path.rpartition("/")[2]
