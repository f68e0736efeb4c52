"""The lines of a plant's diff that make the fault, apart from those that tidy up or hide it."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain, filterfalse, groupby

from metrics.source.facts import MODULE

_IMPORT = re.compile(r'[-+]\s*($|import\b|from \S+ import\b|(\w+ )?"[\w./-]+"$|.*= require\()')

# Neighbouring changed lines, each with its number in the diff and its sign.
_Passage = list[tuple[int, str]]


def faulty_lines(
    diff: str, path: str, function: str | None, harmless: Collection[str] = ()
) -> list[int]:
    """The numbers, from 1, of the diff's changed lines that hold the fault in the file `path`.

    An edit takes the imports and definitions that it orphans with it. Those are told by their
    place, and are left out unless nothing else changed. A file that is new has `harmless` lines.
    """
    passages = _without(_are_imports, list(_passages(diff, path)))
    if function not in (None, MODULE):
        passages = _without(_is_top_level, passages)
    lines = chain.from_iterable(passages)
    return [number for number, text in lines if text[1:].strip() and text[1:] not in harmless]


def _without(is_tidying: Callable[[_Passage], bool], passages: list[_Passage]) -> list[_Passage]:
    return list(filterfalse(is_tidying, passages)) or passages


def _passages(diff: str, path: str) -> Iterator[_Passage]:
    """Each unbroken run of changed lines in one file."""
    is_inside, changed = False, []
    lines = diff.split("\n")
    for number, line in enumerate(lines, 1):
        if line.startswith("--- ") and "".join(lines[number : number + 1]).startswith("+++ "):
            is_inside = line == f"--- a/{path}" or lines[number] == f"+++ b/{path}"
        elif is_inside and line.startswith(("+", "-")) and not _names_a_file(line, path):
            changed.append((number, line.removesuffix("\r")))
    for _, run in groupby(enumerate(changed), lambda each: each[1][0] - each[0]):
        yield [line for _, line in run]


def _names_a_file(line: str, path: str) -> bool:
    return line in (f"+++ b/{path}", "+++ /dev/null")


def _are_imports(passage: _Passage) -> bool:
    return all(_IMPORT.match(text) for _, text in passage)


def _is_top_level(passage: _Passage) -> bool:
    first = next((text[1:] for _, text in passage if text[1:].strip()), "")
    return not first.startswith((" ", "\t", "@"))
