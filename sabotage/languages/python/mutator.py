"""Python's edits, behind the mutator protocol."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, starmap
from keyword import iskeyword

from sabotage.changes import Codebase, lines_of
from sabotage.languages.protocol import LogEvent, Mutant, Mutator, Refactoring
from sabotage.languages.python import refactoring
from sabotage.languages.python.mutation import OPERATORS
from sabotage.languages.python.mutation.sites import Site, sites
from sabotage.languages.python.mutation.source import parse
from sabotage.languages.python.mutation.unused import without_unused
from sabotage.languages.python.mutation.weakening import with_weak_assertions, without_tests

# A longer file is edited one function at a time: libcst takes seconds to write it back whole.
_WHOLE_LINES = 700
_CLASS = "class _:\n"


class PythonMutator(Mutator):
    suffixes = (".py",)

    def mutants(self, path: str, text: str) -> Iterator[Mutant]:
        lines = lines_of(text)
        for start, stop, head in _parts(text, len(lines)):
            shift, above, below = start - len(lines_of(head)), lines[:start], lines[stop:]
            for site in _sites(head + "".join(lines[start:stop])):
                ran = range(site.lines.start + shift, site.lines.stop + shift)
                make = partial(_spliced, site, head, above, below)
                yield Mutant(site.operator.name, site.function, ran, make)

    def refactorings(self, code: Codebase, path: str, seed: int) -> Iterator[Refactoring]:
        return refactoring.refactorings(code, path, seed)

    def log_events(self, code: Codebase, path: str) -> Iterable[LogEvent]:
        return refactoring.log_events(code, path)

    def without_unused(self, before: Codebase, after: Codebase) -> Codebase:
        pairs = ((before.files[path], after.files[path]) for path in before.differences(after))
        return without_unused(before, after) if any(starmap(_may_orphan, pairs)) else after

    def blunted(self, code: Codebase, tests: Iterable[str]) -> Iterator[Codebase]:
        tests = list(tests)
        yield with_weak_assertions(code, tests)
        yield without_tests(code, tests)


def _parts(text: str, length: int) -> Iterator[tuple[int, int, str]]:
    """Slices of a file's lines, each with what must stand above it for it to parse alone."""
    if length <= _WHOLE_LINES:
        yield 0, length, ""
        return
    with suppress(SyntaxError, ValueError, RecursionError):
        for statement in ast.parse(text).body:
            is_class = isinstance(statement, ast.ClassDef)
            for node in statement.body if isinstance(statement, ast.ClassDef) else [statement]:
                first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                yield first - 1, node.end_lineno or first, _CLASS * is_class


def _may_orphan(old: str, new: str) -> bool:
    """Whether an edit leaves just one mention of a name. libcst takes seconds on a long file."""
    lines = lines_of(new)
    if len(lines) <= _WHOLE_LINES:
        return True
    parts = ["".join(lines[start:stop]) for start, stop, _ in _parts(new, len(lines))]
    fewer = _names(old) - _names(new)
    return any(_names(t)[n] == 1 for t in (new, *(p for p in parts if p not in old)) for n in fewer)


@lru_cache(maxsize=4)
def _names(text: str) -> Counter[str]:
    return Counter(
        name for name in re.findall(r"(?<![.\w])[^\W\d]\w*", text) if not iskeyword(name)
    )


@lru_cache(maxsize=2048)
def _sites(text: str) -> list[Site]:
    source = parse(text)
    return list(sites(source, chain.from_iterable(OPERATORS.values()))) if source else []


def _spliced(site: Site, head: str, above: list[str], below: list[str]) -> str | None:
    text = site.mutated()
    return text and "".join([*above, text.removeprefix(head), *below])


MUTATOR = PythonMutator()
