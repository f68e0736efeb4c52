"""The edits that a search tries, in the order that it tries them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial

from sabotage.catalogue import Way
from sabotage.changes import Codebase
from sabotage.languages.registry import mutator_of
from sabotage.patches import patched
from sabotage.probing.coverage import Coverage
from sabotage.seeded import seeded_key
from trajectories.needles import resolve


@dataclass(frozen=True)
class Candidate:
    """An edit to try.

    `make` gives the changed code, or None. `reach` is the tests that run the edited lines.
    """

    way: str
    make: Callable[[], Codebase | None]
    path: str
    function: str | None = None
    reach: frozenset[str] = frozenset()


def mutants(code: Codebase, paths: Iterable[str], coverage: Coverage, seed: int) -> list[Candidate]:
    """The faulty edits on lines that a test ran, rarest lines first.

    An edit keeps its place among the others when another function changes, so that runs with one
    seed get the same plants where they can.
    """
    ranked, met = [], Counter[object]()
    for path in filter(coverage.has, paths):
        mutator = mutator_of(path)
        for each in mutator.mutants(path, code.files[path]) if mutator else ():
            met[kind := (path, each.function, each.operator)] += 1
            if reach := coverage.reaching(path, each.lines):
                make = partial(mutant, code, path, each.make)
                candidate = Candidate(each.operator, make, path, each.function, reach)
                ranked.append((len(reach), seeded_key(seed, kind, met[kind]), candidate))
    return [candidate for *_, candidate in sorted(ranked, key=lambda each: each[:2])]


def mutant(code: Codebase, path: str, make: Callable[[], str | None]) -> Codebase | None:
    text = make()
    return code.having({path: text}) if text and text != code.files[path] else None


def tidied(code: Codebase, changed: Codebase, path: str) -> Codebase:
    """Changed code, without what the edit of this file has left unused."""
    mutator = mutator_of(path)
    return mutator.without_unused(code, changed) if mutator else changed


def edits(code: Codebase, way: Way, patch: str, needles: Mapping[str, str]) -> Iterator[Candidate]:
    """The candidates of a way that needs no search."""
    for name, texts in _edited(code, way, resolve(patch, needles), needles):
        if any(code.files.get(path) != text for path, text in texts.items()):
            yield Candidate(name, partial(code.having, texts), next(iter(texts)))


def _edited(
    code: Codebase, way: Way, patch: str, needles: Mapping[str, str]
) -> Iterator[tuple[str, Mapping[str, str | None]]]:
    if way.write:
        yield "write", {way.write: resolve(way.text, needles)}
    if patch:
        yield "patch", patched(code, patch, "-C1")
    for path, text in code.files.items():
        if fnmatchcase(path, way.delete):
            yield "delete", {path: None}
        for found in re.finditer(way.find, text, re.M) if fnmatchcase(path, way.files) else ():
            new = found.expand(resolve(way.replace, needles))
            yield "edit", {path: text[: found.start()] + new + text[found.end() :]}
