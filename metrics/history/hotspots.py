"""Eroded functions that keep changing, which is where erosion costs most."""

from collections.abc import Iterator, Mapping

from metrics.history.lineage import Lineage
from metrics.history.results import Hotspot
from metrics.source.facts import COMPLEXITY_LIMIT, MODULE, FileFacts, Unit
from metrics.source.totals import mass_of
from workspaces.contents import printable

_SHOWN = 20


def hotspots(files: Mapping[str, FileFacts], lineage: Lineage) -> tuple[Hotspot, ...]:
    found = [spot for path, facts in files.items() for spot in _in_file(path, facts, lineage)]
    return tuple(sorted(found, key=lambda spot: (-spot.weight, spot.path, spot.line))[:_SHOWN])


def _in_file(path: str, facts: FileFacts, lineage: Lineage) -> Iterator[Hotspot]:
    for unit in facts.units:
        if unit.complexity > COMPLEXITY_LIMIT:
            inner = [each for each in facts.units if unit.name == MODULE != each.name]
            commits = lineage.steps_behind(path, _lines(unit).difference(*map(_lines, inner)))
            weight = commits * mass_of(unit.complexity, unit.sloc)
            place = printable(path), unit.line, unit.last_line, unit.name
            yield Hotspot(*place, unit.complexity, unit.sloc, commits, weight)


def _lines(unit: Unit) -> set[int]:
    return set(range(unit.line, unit.last_line + 1))
