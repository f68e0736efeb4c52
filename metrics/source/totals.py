"""The running totals of a tree. Changing one file costs only that file and its twins."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter

from metrics.source.facts import COMPLEXITY_LIMIT, FileFacts, Span, Stretch
from metrics.source.results import Figures

# Sums are kept as whole numbers, so that they do not depend on the order of adding and removing.
_UNIT = 1 << 48
_LABEL = attrgetter("label")
_CYCLOMATIC, _COGNITIVE = attrgetter("complexity", "sloc"), attrgetter("cognitive", "sloc")


class SourceTotals:
    def __init__(self) -> None:
        self.files: dict[str, FileFacts] = {}
        self._copies: dict[str, list[str]] = defaultdict(list)
        self._counted: dict[str, tuple[str, dict[str, int]]] = {}
        self._totals: dict[str, Counter[str]] = defaultdict(Counter)
        self._stale: set[str] = set()

    def put(self, path: str, facts: FileFacts | None) -> None:
        """Set one file's part of the totals. None takes the file out."""
        old = self.files.pop(path, None)
        for label, more in copies_added(old, facts).items():
            copies = self._copies[label]
            # Another file's copy turns into a clone, or out of one, only when it stands alone.
            if len(copies) == 1:
                self._stale.update(copies)
            copies += [path] * more
            for _ in range(-more):
                copies.remove(path)
            if len(copies) == 1:
                self._stale.update(copies)
        if facts:
            self.files[path] = facts
        self._stale.add(path)

    def clones_in(self, path: str) -> Iterator[Span]:
        return (s for s in self.files[path].clone_candidates if len(self._copies[s.label]) > 1)

    def places_of(self, clone: str) -> list[str]:
        """The path of each copy of a statement, by its fingerprint."""
        return self._copies.get(clone, [])

    def twins_of(self, files: Iterable[FileFacts]) -> set[str]:
        """The files that hold a copy of any statement of these."""
        clones = {span.label for facts in files for span in facts.clone_candidates}
        return {path for clone in clones for path in self.places_of(clone)}

    def worn_in(self, path: str) -> set[int]:
        """A file's worn lines, as its source lines are counted."""
        kinds = _stretches(self.files[path], list(self.clones_in(path)))
        return {line for kind in kinds for stretch in kind for line in range(*stretch)}

    def figures(self) -> Figures:
        total: Counter[str] = Counter()
        for counts in self._current().values():
            total.update(counts)
        return _figures(total)

    def figures_of(self, paths: Collection[str]) -> Figures:
        """The figures of some of the files. Their clones may have twins in any other."""
        self._recount(self._stale.intersection(paths))
        total: Counter[str] = Counter()
        for path in paths:
            total.update(self._counted[path][1])
        return _figures(total)

    def by_language(self) -> dict[str, Figures]:
        totals = self._current()
        return {name: _figures(totals[name]) for name in sorted(totals) if totals[name]["files"]}

    def _current(self) -> dict[str, Counter[str]]:
        self._recount(self._stale)
        return self._totals

    def _recount(self, paths: set[str]) -> None:
        self._stale = self._stale - paths
        for path in paths:
            if old := self._counted.pop(path, None):
                self._totals[old[0]].subtract(old[1])
            if facts := self.files.get(path):
                counts = _counts(facts, list(self.clones_in(path)))
                self._counted[path] = facts.language, counts
                self._totals[facts.language].update(counts)


def outermost(clones: Iterable[Span]) -> Iterator[Span]:
    """Those of a file's clones, in source order, that lie in no other."""
    reached = 0
    for span in clones:
        if span.stop > reached:
            yield span
            reached = span.stop


def copies_added(old: FileFacts | None, new: FileFacts | None) -> dict[str, int]:
    """By fingerprint, how many more copies of a statement a file has than it had, or fewer."""
    counts = Counter(map(_LABEL, new.clone_candidates if new else ()))
    if old is None:
        return counts
    counts.subtract(Counter(map(_LABEL, old.clone_candidates)))
    return {label: more for label, more in counts.items() if more}


def mass_of(complexity: int, sloc: int) -> float:
    return complexity * math.sqrt(sloc)


def _stretches(facts: FileFacts, clones: list[Span]) -> tuple[list[Stretch], ...]:
    """A file's lines that are cloned, flagged and eroded."""
    cloned, flagged = ([span[3:] for span in spans] for spans in (clones, facts.findings))
    eroded = [(start, stop) for unit in facts.units if unit.is_eroded for start, stop in unit.own]
    return cloned, flagged, eroded


def _counts(facts: FileFacts, clones: list[Span]) -> dict[str, int]:
    cloned, flagged, eroded = _stretches(facts, clones)
    mass, eroded_mass = _masses(map(_CYCLOMATIC, facts.units))
    cognitive, cognitive_eroded = _masses(map(_COGNITIVE, facts.units))
    return {
        "files": 1,
        "sloc": facts.sloc,
        "python_sloc": 0 if facts.maintainability is None else facts.sloc,
        "maintainability": round((facts.maintainability or 0) * facts.sloc * _UNIT),
        "mass": mass,
        "eroded_mass": eroded_mass,
        "cognitive": cognitive,
        "cognitive_eroded": cognitive_eroded,
        "clone_lines": _covered(cloned),
        "pattern_lines": _covered(flagged),
        "verbose_lines": _covered(cloned + flagged),
        "worn_lines": _covered(cloned + flagged + eroded),
    }


def _masses(functions: Iterable[tuple[int, int]]) -> tuple[int, int]:
    """The mass of all functions, and of those above the limit, from (complexity, lines)."""
    total = heavy = 0
    for complexity, sloc in functions:
        if complexity:
            mass = round(mass_of(complexity, sloc) * _UNIT)
            total += mass
            heavy += mass if complexity > COMPLEXITY_LIMIT else 0
    return total, heavy


def _covered(stretches: Iterable[Stretch]) -> int:
    covered = reached = 0
    for start, stop in sorted(stretches):
        if stop > reached:
            covered += stop - max(start, reached)
            reached = stop
    return covered


def _figures(total: Counter[str]) -> Figures:
    sloc, python = total["sloc"], total["python_sloc"]
    return Figures(
        files=total["files"],
        sloc=sloc,
        erosion=_share(total["eroded_mass"], total["mass"], sloc),
        cognitive_erosion=_share(total["cognitive_eroded"], total["cognitive"], python),
        verbosity=_share(total["verbose_lines"], sloc, sloc),
        sound_share=_share(sloc - total["worn_lines"], sloc, sloc),
        maintainability=_share(total["maintainability"], python * _UNIT, python),
        mass=total["mass"] / _UNIT,
        eroded_mass=total["eroded_mass"] / _UNIT,
        clone_lines=total["clone_lines"],
        pattern_lines=total["pattern_lines"],
        verbose_lines=total["verbose_lines"],
        worn_lines=total["worn_lines"],
    )


def _share(part: int, whole: int, sloc: int) -> float | None:
    """A part's share of a whole.

    Without source there is no figure. With source but no mass, nothing is eroded.
    """
    if not sloc:
        return None
    return part / whole if whole else 0.0
