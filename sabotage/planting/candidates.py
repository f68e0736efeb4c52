"""The edits that a search tries, in the order that it tries them."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from sabotage.catalogue import Way
from sabotage.changes import Codebase
from sabotage.languages.python.mutation import OPERATORS
from sabotage.languages.python.mutation.sites import Site, sites
from sabotage.languages.python.mutation.source import parse
from sabotage.probing.coverage import Coverage
from sabotage.seeded import seeded_key
from trajectories.needles import resolve
from workspaces.errors import WorkspaceError
from workspaces.files import scratch_folder
from workspaces.git.command import read_git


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


def mutants(
    code: Codebase, operators: Iterable[str], coverage: Coverage, tests: Collection[str], seed: int
) -> list[Candidate]:
    """The operators' edits on lines that any of `tests` ran, rarest lines first."""
    forms = [form for name in operators for form in OPERATORS[name]]
    ranked = []
    for path in sorted(coverage.paths.intersection(code.source)):
        source = parse(code.files[path])
        for number, site in enumerate(sites(source, forms) if source else ()):
            reach = frozenset(coverage.reaching(path, site.lines))
            if not reach.isdisjoint(tests):
                make = partial(mutant, code, path, site)
                candidate = Candidate(site.operator.name, make, path, site.function, reach)
                ranked.append((len(reach), seeded_key(seed, path, number), candidate))
    return [candidate for *_, candidate in sorted(ranked, key=lambda each: each[:2])]


def mutant(code: Codebase, path: str, site: Site) -> Codebase | None:
    text = site.mutated()
    return code.having({path: text}) if text and text != code.files[path] else None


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
        yield "patch", _patched(code, patch)
    for path, text in code.files.items():
        if fnmatchcase(path, way.delete):
            yield "delete", {path: None}
        for found in re.finditer(way.find, text, re.M) if fnmatchcase(path, way.files) else ():
            new = found.expand(resolve(way.replace, needles))
            yield "edit", {path: text[: found.start()] + new + text[found.end() :]}


def _patched(code: Codebase, patch: str) -> dict[str, str | None]:
    """The files that a patch changes. There are none where it does not apply."""
    with scratch_folder() as scratch:
        folder, file = scratch / "code", scratch / "change.patch"
        folder.mkdir()
        Codebase({}, code.files).write_changes(folder)
        file.write_text(patch, encoding="utf-8")
        # No repository around it, and no setting of the user's, has a say.
        with suppress(WorkspaceError):
            apply = ("apply", "--recount", "-C1", str(file))
            read_git(folder, *apply, git_dir=Path(os.devnull), user_settings=False)
        after = Codebase.of(folder)
    return {path: after.files.get(path) for path in code.differences(after)}
