"""Turn the facts of a tree's files into its figures. Everything here is a pure function."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from metrics.source.facts import FileFacts, Span, Unit
from metrics.source.lines import between
from metrics.source.profiles import ANALYSER_VERSION, Profile
from metrics.source.results import Finding, Measurement, Skipped
from metrics.source.rules import RULES

COMPLEXITY_LIMIT = 10


class SourceFile(NamedTuple):
    path: str
    module: str
    is_test: bool
    facts: FileFacts


def score(found: Sequence[SourceFile], skipped: Sequence[Skipped], profile: Profile) -> Measurement:
    files = [file for file in found if not (file.is_test and profile.sets_tests_apart)]
    units = _counted_units(files, profile)
    clones = _clones(files)
    patterns = [(file, span) for file in files for span in file.facts.findings]
    mass, eroded = _masses((unit.complexity, unit.sloc) for _, unit in units)
    cognitive_mass, cognitive_eroded = _masses((unit.cognitive, unit.sloc) for _, unit in units)
    sloc, verbose_lines = _sloc(files), _count_lines([*clones, *patterns])
    weighted = math.fsum(file.facts.maintainability * _sloc([file]) for file in files)
    return Measurement(
        profile=profile.name,
        analyser=ANALYSER_VERSION,
        files=len(files),
        sloc=sloc,
        test_sloc=_sloc(found) - sloc if profile.sets_tests_apart else None,
        erosion=_share(eroded, mass, sloc),
        cognitive_erosion=_share(cognitive_eroded, cognitive_mass, sloc),
        verbosity=_share(verbose_lines, sloc, sloc),
        maintainability=_share(weighted, sloc, sloc),
        mass=mass,
        eroded_mass=eroded,
        clone_lines=_count_lines(clones),
        pattern_lines=_count_lines(patterns),
        verbose_lines=verbose_lines,
        skipped=tuple(skipped),
        findings=tuple(sorted(_findings(units, clones, patterns), key=lambda f: (f.path, f.line))),
    )


def _counted_units(files: Sequence[SourceFile], profile: Profile) -> list[tuple[SourceFile, Unit]]:
    units = [(file, unit) for file in files for unit in file.facts.units]
    if profile.counts_all_code:
        return units
    # scb-check keeps only the last definition of each qualified name.
    return list({f"{file.module}.{unit.name}": (file, unit) for file, unit in units}.values())


def _masses(functions: Iterable[tuple[int, int]]) -> tuple[float, float]:
    """The mass of all functions, and of those above the limit, from (complexity, lines)."""
    masses = [(complexity, complexity * math.sqrt(sloc)) for complexity, sloc in functions]
    heavy = [mass for complexity, mass in masses if complexity > COMPLEXITY_LIMIT]
    return math.fsum(mass for _, mass in masses), math.fsum(heavy)


def _share(part: float, whole: float, sloc: int) -> float | None:
    """Without source there is no figure. With source but no mass, nothing is eroded."""
    if not sloc:
        return None
    return part / whole if whole else 0.0


def _sloc(files: Iterable[SourceFile]) -> int:
    return sum(len(file.facts.code_lines) for file in files)


def _clones(files: Sequence[SourceFile]) -> list[tuple[SourceFile, Span]]:
    candidates = [(file, span) for file in files for span in file.facts.clone_candidates]
    copies = Counter(span.label for _, span in candidates)
    return [(file, span) for file, span in candidates if copies[span.label] > 1]


def _count_lines(spans: Iterable[tuple[SourceFile, Span]]) -> int:
    return len(
        {
            (file.path, line)
            for file, span in spans
            for line in between(file.facts.code_lines, span.first, span.last)
        }
    )


def _findings(
    units: Iterable[tuple[SourceFile, Unit]],
    clones: Sequence[tuple[SourceFile, Span]],
    patterns: Iterable[tuple[SourceFile, Span]],
) -> Iterator[Finding]:
    for file, unit in units:
        if unit.complexity > COMPLEXITY_LIMIT:
            reason = f"{unit.name} has complexity {unit.complexity} over {unit.sloc} lines."
            yield Finding(file.path, unit.line, "complex", reason)
    places: dict[str, list[str]] = {}
    for file, span in clones:
        places.setdefault(span.label, []).append(f"{file.path}:{span.first}")
    for file, span in clones:
        first, second, *_ = places[span.label][:2]
        other = second if first == f"{file.path}:{span.first}" else first
        yield Finding(file.path, span.first, "clone", f"Lines to {span.last} repeat {other}.")
    for file, span in patterns:
        yield Finding(file.path, span.first, span.label, RULES[span.label].reason)
