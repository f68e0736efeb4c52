"""The names and the wording that new tests need, and that the agent's code cannot have yet."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from runner.mining.outlines import Definition, definitions, is_private, literals
from runner.mining.suite_index import Usage

_FIELD = r"\$?\{[^{}]*\}|%[-#+\d.]*[a-zA-Z]"
_PLACEHOLDER = re.compile(rf"{_FIELD}|\\[a-z]")
# Shorter than these, a pair of words or a whole literal is in a test by chance.
_SHORTEST_PAIR, _SHORTEST_WORD = 8, 4

Sources = Mapping[str, bytes]


@dataclass(frozen=True)
class NewName:
    """A definition that is new, or that has new `parameters`."""

    path: str
    definition: Definition
    parameters: frozenset[str] | None = None

    @property
    def is_private(self) -> bool:
        return is_private(self.path, self._called_as) or self._is_private_member

    @property
    def _called_as(self) -> str:
        owner, name = self.definition[:2]
        return owner if name in ("__init__", "constructor") else name

    @property
    def _is_private_member(self) -> bool:
        return is_private(self.path, self.definition.owner)

    def is_used_by(self, usage: Usage) -> bool:
        # A test that does not name a private type calls another type's method of this name.
        if self._is_private_member and self.definition.owner not in usage.names:
            return False
        is_called = self._called_as in usage.names
        if self.parameters is None or self.is_private or not self.path.endswith(".py"):
            return is_called
        # Python passes keywords on through other functions.
        return bool(self.parameters & usage.names)


@dataclass(frozen=True)
class Novelties:
    """The names and the string literals that some source files have gained."""

    names: list[NewName]
    strings: list[str]

    @classmethod
    def between(cls, old: Sources, new: Sources) -> "Novelties":
        known = {text for path in old for text in literals(path, old[path])}
        strings = (text for path in new for text in literals(path, new[path]) if text not in known)
        return cls(list(_new_names(old, new)), list(dict.fromkeys(strings)))

    def names_for(self, usage: Usage) -> list[NewName]:
        return [each for each in self.names if each.is_used_by(usage)]

    def is_private_to(self, usage: Usage) -> bool:
        """Whether a test needs a new private name."""
        return any(each.is_private for each in self.names_for(usage))

    def wording_for(self, usage: Usage, asked: Collection[str]) -> list[str]:
        """The new literals that a test seems to compare.

        For one that a commit which is `asked` for brought in, a part or its shape is enough.
        """
        pairs = {pair for text in usage.strings for pair in _pairs(text, r"\\[a-z]")}
        words = {word for text in usage.strings for word in re.findall(r"[\w-]+", text)}
        return [
            text
            for text in self.strings
            if _is_compared(text, pairs, words)
            or (text in asked and (_is_part_compared(text, pairs) or _shapes(text, usage.strings)))
        ]


def _new_names(old: Sources, new: Sources) -> Iterator[NewName]:
    before: dict[tuple[str, str, str], frozenset[str]] = {}
    for key, _, each in _keyed(old):
        before[key] = before.get(key, frozenset()) | each.parameters
    # Of a function's overloads, the last has the whole signature.
    for key, (path, each) in {key: (path, each) for key, path, each in _keyed(new)}.items():
        if key not in before:
            yield NewName(path, each)
        elif gained := each.parameters - before[key]:
            yield NewName(path, each, gained)


def _keyed(sources: Sources) -> Iterator[tuple[tuple[str, str, str], str, Definition]]:
    """Each definition, with the module, the owner and the name by which a test reaches it."""
    for path, content in sources.items():
        file = PurePosixPath(re.sub(r"(^|/)(src|lib)/", r"\1", path))
        module = str(file.parent if file.suffix == ".go" else file.with_suffix(""))
        itself = [Definition("", file.stem, "(a new module)")] if file.suffix == ".py" else []
        for each in (*itself, *definitions(path, content)):
            yield (module, each.owner, each.name), path, each


def _pairs(text: str, gap: str | re.Pattern[str]) -> set[tuple[str, str]]:
    parts = re.split(gap, re.sub(r"""^\w*['"`]""", "", text))
    return {pair for part in parts for pair in pairwise(re.findall(r"\w+", part))}


def _is_compared(literal: str, pairs: set[tuple[str, str]], words: set[str]) -> bool:
    own = _pairs(literal, _PLACEHOLDER)
    if own:
        return own <= pairs
    constant = re.findall(r"[\w-]+", _PLACEHOLDER.sub(" ", re.sub(r"""^\w*['"`]""", "", literal)))
    return bool(constant) and all(len(w) >= _SHORTEST_WORD and w in words for w in constant)


def _is_part_compared(literal: str, pairs: set[tuple[str, str]]) -> bool:
    shared = _pairs(literal, _PLACEHOLDER) & pairs
    return any(len("".join(pair)) >= _SHORTEST_PAIR for pair in shared)


def _shapes(template: str, texts: Collection[str]) -> bool:
    """Whether a template that may have no word, only marks between its fields, fits a text."""
    parts = re.split(_FIELD, re.sub(r"""^\w*['"`]|['"`]$""", "", template))
    marks = [part for part in parts if part.strip()]
    return len(parts) > 2 and bool(marks) and any(_has_in_order(text, marks) for text in texts)


def _has_in_order(text: str, marks: list[str]) -> bool:
    for mark in marks:
        _, found, text = text.partition(mark)
        if not found:
            return False
    return True
