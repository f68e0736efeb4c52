"""Cut a file between its top-level blocks, and join the facts of those sections.

A commit changes few of a file's sections, so a history need not parse the others again. This is
for languages with braces. Python's maintainability is no sum over parts of a file.
"""

import re
from collections.abc import Iterable

from metrics.source.complexity import lines_of
from metrics.source.facts import MODULE, FileFacts, Span, Stretch, Unit

# A brace at the margin, an empty line, and then what can only begin something new.
_SECTION_END = re.compile(rb"\n\};?\n\n(?=[A-Za-z#]|//|/\*)")


def cut(source: bytes) -> list[bytes]:
    ends = [found.end() for found in _SECTION_END.finditer(source)]
    return [source[start:end] for start, end in zip([0, *ends], [*ends, len(source)], strict=True)]


def joined(sections: Iterable[tuple[bytes, FileFacts]]) -> FileFacts:
    """A file's facts, from each section with its own."""
    functions: list[Unit] = []
    modules: list[Unit] = []
    candidates: list[Span] = []
    marks, rows, sloc, test_sloc = [], 0, 0, 0
    for text, facts in sections:
        for unit in facts.units:
            (modules if unit.name == MODULE else functions).append(_moved(unit, rows, sloc))
        candidates += [
            Span(label, first + rows, last + rows, start + sloc, stop + sloc)
            for label, first, last, start, stop in facts.clone_candidates
        ]
        marks.append(facts.marks)
        rows += text.count(b"\n")
        sloc += facts.sloc
        test_sloc += facts.test_sloc
    units = [*functions, _as_one(modules)] if modules else []
    return FileFacts(facts.language, sloc, test_sloc, units, candidates, marks="".join(marks))


def _moved(unit: Unit, rows: int, sloc: int) -> Unit:
    name, first, last, size, complexity, cognitive, own = unit
    own = [(start + sloc, stop + sloc) for start, stop in own]
    return Unit(name, first + rows, last + rows, size, complexity, cognitive, own)


def _as_one(modules: list[Unit]) -> Unit:
    own: list[Stretch] = [each for module in modules for each in module.own]
    branches = sum(module.complexity - 1 for module in modules)
    place = modules[0].line, modules[-1].last_line
    return Unit(MODULE, *place, lines_of(own, branches), branches + 1, 0, own)
