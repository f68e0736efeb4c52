"""Arms that do not separate, in groups. An order is claimed only between those that share none."""

from collections.abc import Iterable, Mapping, Set
from statistics import fmean


def groups_of(merits: Mapping[str, float], apart: Iterable[Set[str]]) -> list[list[str]]:
    """The largest groups that hold no pair which is `apart`. An arm can be in several.

    The group with the higher mean merit comes first. Within one, arms stay in their given order.
    """
    groups = {frozenset(merits)} if merits else set()
    for pair in apart:
        groups = _split(groups, pair)
    listed = [[name for name in merits if name in group] for group in groups]
    return sorted(listed, key=lambda group: (-fmean(map(merits.__getitem__, group)), group))


def _split(groups: set[frozenset[str]], pair: Set[str]) -> set[frozenset[str]]:
    parts = {group - {name} if pair <= group else group for group in groups for name in pair}
    return {part for part in parts if not any(part < other for other in parts)}
