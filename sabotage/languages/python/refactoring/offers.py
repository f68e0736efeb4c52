"""What each kind of refactoring is given, and how small edits are bundled into one commit."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple, TypeVar

from sabotage.changes import Codebase
from sabotage.languages.python.refactoring.modules import Function, Module, Splice
from sabotage.seeded import seeded_choice, seeded_key

T = TypeVar("T")
# Yields each group of edits to one function that must be made together.
Finder = Callable[[Module, Function], Iterable[list[Splice]]]

_PACKAGING = ("pyproject.toml", "setup.py", "setup.cfg")
_FUNCTIONS_IN_A_COMMIT = (2, 3, 4)
_SUBJECT_WIDTH = 72


class Offer(NamedTuple):
    """A commit's subject, its edits to the file at hand, and the text of any other file."""

    summary: str
    splices: list[Splice]
    others: Mapping[str, str] = {}


@dataclass(frozen=True)
class Target:
    """The file to work on, in its project."""

    code: Codebase
    path: str
    module: Module
    seed: int

    @property
    def stem(self) -> str:
        """The module's name. A package's is that of its folder."""
        path = PurePosixPath(self.path)
        return path.parent.name if path.stem == "__init__" and path.parent.name else path.stem

    @property
    def is_library(self) -> bool:
        return any(name in self.code.files for name in _PACKAGING)

    def mentions(self, word: str) -> list[str]:
        """The files that have this word."""
        pattern = re.compile(rf"\b{word}\b")
        files = self.code.files.items()
        return [path for path, text in files if word in text and pattern.search(text)]

    def shuffled(self, things: Iterable[T], name: Callable[[T], object]) -> list[T]:
        return sorted(things, key=lambda thing: seeded_key(self.seed, self.path, name(thing)))

    def choice(self, choices: Sequence[T], *about: object) -> T:
        return seeded_choice(choices, self.seed, self.path, *about)

    def summary(self, wordings: Sequence[str], names: Sequence[str]) -> str:
        """One of the wordings, with these names in it if there is room."""
        wording = self.choice(wordings, *names)
        listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
        if len(summary := wording.format(listed)) <= _SUBJECT_WIDTH or len(names) == 1:
            return summary
        return wording.format(f"parts of {PurePosixPath(self.path).name}")


def bundled(target: Target, find: Finder, wordings: Sequence[str]) -> Iterator[Offer]:
    """One kind of small edit, made in a few neighbouring functions at a time."""
    functions = target.module.functions
    first = target.choice(range(len(functions) or 1), wordings[0])
    size = target.choice(_FUNCTIONS_IN_A_COMMIT, wordings[0])
    found: dict[str, list[Splice]] = {}
    for count, function in enumerate(functions[first:] + functions[:first], 1):
        if splices := _compatible(target.module, find(target.module, function)):
            found.setdefault(function.title, []).extend(splices)
        if found and (len(found) == size or count == len(functions)):
            names = sorted(found, key=found.__getitem__)
            yield Offer(target.summary(wordings, names), [s for n in names for s in found[n]])
            found = {}


def _compatible(module: Module, groups: Iterable[list[Splice]]) -> list[Splice]:
    kept: list[Splice] = []
    for group in groups:
        overlaps = any(a.start <= b.end and b.start <= a.end for a in group for b in kept)
        if group and not overlaps and module.fits(kept + group):
            kept += group
    return kept
