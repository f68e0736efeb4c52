"""The functions that are worse in one tree than in another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from metrics.history.points import State
from metrics.source.facts import COMPLEXITY_LIMIT, Unit
from metrics.source.findings import findings_of
from metrics.source.results import Finding
from metrics.source.totals import mass_of
from metrics.source.tree import Tree
from workspaces.contents import printable


@dataclass(frozen=True)
class WorsenedFunction:
    path: str
    line: int
    function: str
    kind: Literal["erosion", "verbosity"]
    reason: str


@dataclass(frozen=True)
class Version:
    """A tree's functions at one commit."""

    state: State
    paths: frozenset[str]
    units: list[tuple[str, Unit]]
    findings: list[Finding]

    @classmethod
    def of(cls, tree: Tree) -> "Version":
        files = {printable(path): facts for path, facts in sorted(tree.totals.files.items())}
        units = [(path, unit) for path, facts in files.items() for unit in facts.units]
        verbose = [finding for finding in findings_of(tree.totals) if finding.rule != "complex"]
        return cls(State.of(tree), frozenset(files), units, verbose)


def worsened_functions(
    old: Version, new: Version, moved: Mapping[str, str]
) -> tuple[WorsenedFunction, ...]:
    """The functions that got worse. `moved` gives a file's new path by its old one."""
    return (*_more_eroded(old, new, moved), *_more_verbose(old, new, moved))


def _more_eroded(old: Version, new: Version, moved: Mapping[str, str]) -> list[WorsenedFunction]:
    """The functions that are more eroded. One that only moved, or was only renamed, is not."""
    was: dict[tuple[str, str], Unit] = {(moved.get(p, p), u.name): u for p, u in old.units}
    gone = _shapes(old.units) - _shapes(
        (path, unit) for path, unit in new.units if (path, unit.name) in was
    )
    found = []
    for path, unit in new.units:
        before = was.get((path, unit.name))
        if before is None and gone[unit.complexity, unit.sloc] > 0:
            gone[unit.complexity, unit.sloc] -= 1
        elif (growth := _eroded_mass(unit) - _eroded_mass(before)) > 0:
            earlier = f"was {before.complexity} over {before.sloc}" if before else "new"
            reason = f"complexity {unit.complexity} over {unit.sloc} lines ({earlier})"
            found.append((growth, WorsenedFunction(path, unit.line, unit.name, "erosion", reason)))
    return [worsened for _, worsened in sorted(found, key=lambda pair: -pair[0])]


def _shapes(units: Iterable[tuple[str, Unit]]) -> Counter[tuple[int, int]]:
    return Counter((unit.complexity, unit.sloc) for _, unit in units)


def _eroded_mass(unit: Unit | None) -> float:
    return mass_of(unit.complexity, unit.sloc) if unit and unit.complexity > COMPLEXITY_LIMIT else 0


def _more_verbose(
    old: Version, new: Version, moved: Mapping[str, str]
) -> Iterator[WorsenedFunction]:
    """Functions in which more lines are flagged than were."""
    before, after = _by_function(old.findings, moved), _by_function(new.findings, {})
    for (path, function), findings in after.items():
        earlier = before.get((path, function), [])
        if _flagged_lines(findings) > _flagged_lines(earlier):
            known = {finding.rule for finding in earlier}
            first = next((each for each in findings if each.rule not in known), findings[-1])
            yield WorsenedFunction(
                path, first.line, function, "verbosity", f"{first.rule}: {first.reason}"
            )


def _by_function(
    findings: Iterable[Finding], moved: Mapping[str, str]
) -> dict[tuple[str, str], list[Finding]]:
    grouped = defaultdict(list)
    for finding in findings:
        grouped[moved.get(finding.path, finding.path), finding.function or ""].append(finding)
    return grouped


def _flagged_lines(findings: Iterable[Finding]) -> int:
    return len({n for each in findings for n in range(each.line, (each.last_line or 0) + 1)})
