"""The functions that are worse in one tree than in another."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from metrics.source.facts import MODULE, Unit
from metrics.source.findings import findings_by_file, in_order
from metrics.source.results import Finding
from metrics.source.totals import SourceTotals, mass_of
from workspaces.contents import printable

# A file's path, and a function's name.
Place = tuple[str, str]


@dataclass(frozen=True)
class WorsenedFunction:
    path: str
    line: int
    function: str
    kind: Literal["erosion", "verbosity"]
    reason: str


class Function(NamedTuple):
    path: str
    unit: Unit

    @property
    def place(self) -> Place:
        return self.path, self.unit.name

    @property
    def shape(self) -> tuple[int, int]:
        return self.unit.complexity, self.unit.sloc


# A function as it was and as it is. One that is new, or gone, lacks a side.
Pair = tuple[Function | None, Function | None]
# What two versions of one function share, from the surest sign to the least sure.
_LIKENESSES: tuple[Callable[[Function], Hashable], ...] = (
    lambda each: (each.place, each.shape),
    lambda each: each.place,
    lambda each: (each.unit.name, each.shape),
    lambda each: each.shape,
)


@dataclass(frozen=True)
class Functions:
    """The functions of some files, with their findings of verbosity."""

    units: list[tuple[str, Unit]]
    findings: list[Finding]

    @classmethod
    def of(cls, totals: SourceTotals, paths: Collection[str]) -> "Functions":
        units = [(printable(p), unit) for p in sorted(paths) for unit in totals.files[p].units]
        findings = in_order(findings_by_file(totals, paths))
        return cls(units, [each for each in findings if each.rule != "complex"])


def worsened_functions(
    old: Functions, new: Functions, moved: Mapping[str, str]
) -> tuple[WorsenedFunction, ...]:
    """The functions that got worse. `moved` gives a file's new path by its old one."""
    pairs = function_pairs(old, new, moved)
    return (*_more_eroded(pairs), *_more_verbose(*_findings(old, new, moved, pairs)))


def function_growth(
    old: Functions, new: Functions, moved: Mapping[str, str]
) -> tuple[dict[Place, float], dict[Place, float]]:
    """By how much each function's eroded mass grew or fell, and by how much its flagged lines."""
    pairs = function_pairs(old, new, moved)
    mass: dict[Place, float] = defaultdict(float)
    for was, now in pairs:
        if function := now or was:
            mass[function.place] += _eroded_mass(now) - _eroded_mass(was)
    before, after = _findings(old, new, moved, pairs)
    places = before.keys() | after.keys()
    return mass, {each: _flagged(after[each]) - _flagged(before[each]) for each in places}


def function_pairs(old: Functions, new: Functions, moved: Mapping[str, str]) -> list[Pair]:
    """Each function with its earlier self, which may have stood elsewhere or had another name."""
    gone = [Function(moved.get(path, path), unit) for path, unit in old.units]
    fresh = list(map(Function._make, new.units))
    pairs: list[Pair] = []
    for likeness in _LIKENESSES:
        # Among namesakes, such as closures, the heaviest go together.
        waiting = defaultdict(list)
        for function in sorted(gone, key=_eroded_mass):
            waiting[likeness(function)].append(function)
        candidates, fresh = sorted(fresh, key=_eroded_mass, reverse=True), []
        for function in candidates:
            if alike := waiting[likeness(function)]:
                pairs.append((alike.pop(), function))
            else:
                fresh.append(function)
        gone = [function for alike in waiting.values() for function in alike]
    return [*pairs, *((None, each) for each in fresh), *((each, None) for each in gone)]


def _more_eroded(pairs: Iterable[Pair]) -> list[WorsenedFunction]:
    found = []
    for was, now in pairs:
        if now and (growth := _eroded_mass(now) - _eroded_mass(was)) > 0:
            path, unit = now
            earlier = "was {} over {}".format(*was.shape) if was else "new"
            reason = f"complexity {unit.complexity} over {unit.sloc} lines ({earlier})"
            found.append((growth, WorsenedFunction(path, unit.line, unit.name, "erosion", reason)))
    found.sort(key=lambda pair: (-pair[0], pair[1].path, pair[1].line))
    return [worsened for _, worsened in found]


def _eroded_mass(function: Function | None) -> float:
    return mass_of(*function.shape) if function and function.unit.is_eroded else 0


def _findings(
    old: Functions, new: Functions, moved: Mapping[str, str], pairs: Sequence[Pair]
) -> tuple[dict[Place, list[Finding]], dict[Place, list[Finding]]]:
    """The findings before and after, each by the place that its function has now."""
    kept = {(path, unit.name) for path, unit in new.units}
    went = {was.place: now.place for was, now in pairs if was and now and was.place not in kept}
    before, after = defaultdict(list), defaultdict(list)
    for finding in old.findings:
        place = moved.get(finding.path, finding.path), finding.function or MODULE
        before[went.get(place, place)].append(finding)
    for finding in new.findings:
        after[finding.path, finding.function or MODULE].append(finding)
    return before, after


def _more_verbose(
    before: Mapping[Place, list[Finding]], after: Mapping[Place, list[Finding]]
) -> Iterator[WorsenedFunction]:
    """Functions in which more lines are flagged than were."""
    for (path, function), findings in after.items():
        earlier = before.get((path, function), [])
        if _flagged(findings) > _flagged(earlier):
            known = {finding.rule for finding in earlier}
            first = next((each for each in findings if each.rule not in known), findings[-1])
            yield WorsenedFunction(
                path, first.line, function, "verbosity", f"{first.rule}: {first.reason}"
            )


def _flagged(findings: Iterable[Finding]) -> int:
    return len({n for each in findings for n in range(each.line, (each.last_line or 0) + 1)})
