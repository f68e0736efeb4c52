"""Refactorings of several kinds, taking turns."""

import re
from collections.abc import Callable, Iterator, Mapping

from sabotage.changes import Codebase
from sabotage.languages.protocol import Refactoring
from sabotage.languages.trees import constants, renaming, restructuring
from sabotage.languages.trees.source import Source
from sabotage.languages.trees.wording import Work
from sabotage.seeded import seeded_choice, seeded_key

Kind = Callable[[Codebase, Source], Iterator[Work]]

SHARED_KINDS: dict[str, Kind] = {
    "rename-local": renaming.locals_renamed,
    "rename-function": renaming.functions_renamed,
    "extract-constant": constants.constants,
    "move-function": restructuring.moved_functions,
    "early-return": restructuring.early_returns,
    "invert-branch": restructuring.inverted_branches,
    "split-guard": restructuring.split_guards,
}
_TELLING = re.compile("plant|defect|canar|sabot|vigilan|harmless|longwatch", re.I)


def refactorings(
    kinds: Mapping[str, Kind], code: Codebase, path: str, seed: int
) -> Iterator[Refactoring]:
    if not (source := Source.of(path, code.files[path])):
        return
    order = sorted(kinds, key=lambda kind: seeded_key(seed, path, kind))
    streams = [_of_kind(kind, kinds[kind], code, source, seed) for kind in order]
    while streams:
        for stream in streams[:]:
            if found := next(stream, None):
                yield found
            else:
                streams.remove(stream)


def _of_kind(
    kind: str, find: Kind, code: Codebase, source: Source, seed: int
) -> Iterator[Refactoring]:
    for work in sorted(find(code, source), key=lambda work: seeded_key(seed, work.subjects)):
        texts = {source.path: source.replacing(work.splices), **dict(work.texts)}
        subject = seeded_choice(work.subjects, seed, work.subjects)
        parses = all(Source.of(path, text) for path, text in texts.items())
        if parses and texts[source.path] != source.text and not _TELLING.search(subject):
            yield Refactoring(kind, subject, texts)
