"""The places behind a tree's figures, each with its reason."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from metrics.source.facts import MODULE, FileFacts, Span, Unit
from metrics.source.results import Finding
from metrics.source.rules import RULES
from metrics.source.totals import SourceTotals
from workspaces.contents import printable

_ERODED = re.compile(r"(.*) has complexity (\d+) over (\d+) lines\.")


def twin_finder(totals: SourceTotals) -> Callable[[str, Span], str]:
    """A function that says where another copy of a file's clone stands."""

    @cache
    def first_two(clone: str) -> list[tuple[str, int]]:
        holders = sorted(set(totals.places_of(clone)))[:2]
        return [(path, line) for path in holders for line in starts(path)[clone]][:2]

    @cache
    def starts(path: str) -> dict[str, list[int]]:
        lines = defaultdict(list)
        for span in totals.clones_in(path):
            lines[span.label].append(span.first)
        return lines

    def twin_of(path: str, span: Span) -> str:
        first, second = first_two(span.label)
        other, line = second if first == (path, span.first) else first
        return f"{printable(other)}:{line}"

    return twin_of


def findings_by_file(totals: SourceTotals, paths: Iterable[str]) -> dict[str, list[Finding]]:
    twin_of, found = twin_finder(totals), {}
    for path in paths:
        twins = [(span, twin_of(path, span)) for span in totals.clones_in(path)]
        own = _in_file(printable(path), totals.files[path], twins)
        found[path] = sorted(own, key=lambda finding: finding.line)
    return found


def in_order(by_file: Mapping[str, list[Finding]]) -> Iterator[Finding]:
    paths = sorted((own[0].path, path) for path, own in by_file.items() if own)
    return (finding for _, path in paths for finding in by_file[path])


def _in_file(path: str, facts: FileFacts, twins: list[tuple[Span, str]]) -> Iterator[Finding]:
    function_at = function_locator(facts)
    for unit in facts.units:
        if unit.is_eroded:
            reason = f"{unit.name} has complexity {unit.complexity} over {unit.sloc} lines."
            yield Finding(path, unit.line, "complex", reason, unit.last_line, unit.name)
    for span, twin in twins:
        reason = f"Lines to {span.last} repeat {twin}."
        yield Finding(path, span.first, "clone", reason, span.last, function_at(span.first))
    for span in facts.findings:
        reason = RULES[span.label].reason
        yield Finding(path, span.first, span.label, reason, span.last, function_at(span.first))


def unit_of(finding: Finding) -> Unit | None:
    """The function that a stored finding calls too complex, as far as its reason tells."""
    if finding.rule != "complex" or not (said := _ERODED.fullmatch(finding.reason)):
        return None
    lines = finding.line, finding.last_line or finding.line
    return Unit(said[1], *lines, sloc=int(said[3]), complexity=int(said[2]), cognitive=0, own=())


def function_locator(facts: FileFacts) -> Callable[[int], str]:
    """A function that gives the outermost function around a line."""
    starts, ends, names = [0], [0], [MODULE]
    for unit in facts.units:
        if unit.complexity and unit.name != MODULE and unit.line > ends[-1]:
            starts.append(unit.line)
            ends.append(unit.last_line)
            names.append(unit.name)

    def function_at(line: int) -> str:
        index = bisect_right(starts, line) - 1
        return names[index] if line <= ends[index] else MODULE

    return function_at
