"""The findings that are new or worse at a checkpoint, from the ledger alone."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from metrics.history.worsened import Functions, function_pairs
from metrics.source.facts import Unit
from metrics.source.findings import unit_of
from metrics.source.results import Finding
from metrics.source.totals import mass_of


class Tangle(NamedTuple):
    """A function above the limit of complexity. It `was` None if it is new, or was within it."""

    path: str
    unit: Unit
    was: Unit | None

    @property
    def growth(self) -> float:
        return _mass(self.unit) - (_mass(self.was) if self.was else 0)


def worse_tangles(
    before: Sequence[Finding], after: Sequence[Finding], changed: Collection[str]
) -> list[Tangle]:
    """The functions of the `changed` files whose eroded mass grew, from the most growth down."""
    pairs = function_pairs(_eroded(before), _eroded(after), {})
    found = [Tangle(*now, was.unit if was else None) for was, now in pairs if now]
    worse = [each for each in found if each.path in changed and each.growth > 0]
    return sorted(worse, key=lambda each: (-each.growth, each.path, each.unit.line))


def new_verbosity(
    before: Sequence[Finding], after: Sequence[Finding], changed: Collection[str]
) -> list[Finding]:
    """The findings of a rule that their function breaks more often than it did, largest first."""
    was, now = (Counter((each.function, each.rule) for each in side) for side in (before, after))
    more = now - was
    found = [each for each in after if more[each.function, each.rule] and each.path in changed]
    return by_importance([each for each in found if each.rule != "complex"])


def by_importance(findings: Sequence[Finding]) -> list[Finding]:
    """Tangled functions by their mass, and then the rest by their lines."""

    def size(finding: Finding) -> tuple[float, int]:
        unit = unit_of(finding)
        return _mass(unit) if unit else 0, (finding.last_line or finding.line) - finding.line

    return sorted(findings, key=size, reverse=True)


def _eroded(findings: Sequence[Finding]) -> Functions:
    return Functions([(each.path, unit) for each in findings if (unit := unit_of(each))], [])


def _mass(unit: Unit) -> float:
    return mass_of(unit.complexity, unit.sloc)
