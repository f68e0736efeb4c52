"""Questions about which nodes lie inside which, answered from their offsets."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate

from tree_sitter import Node


class OffsetSums:
    """Points at byte offsets, which can be summed over any node without walking it."""

    def __init__(self, points: Iterable[tuple[int, int]]) -> None:
        ordered = sorted(points)
        self._offsets = [offset for offset, _ in ordered]
        self._sums = [0, *accumulate(weight for _, weight in ordered)]

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> "OffsetSums":
        return cls((node.start_byte, 1) for node in nodes)

    def within(self, node: Node) -> int:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> int:
        sums, offsets = self._sums, self._offsets
        return sums[bisect_left(offsets, end)] - sums[bisect_left(offsets, start)]


def with_ancestors(nodes: Iterable[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """Each node, in source order, with those of the same list around it, outermost first."""
    around: list[Node] = []
    ends: list[int] = []
    # Of two that start together, the longer is the outer. The number settles a tie.
    placed = [(node.start_byte, -node.end_byte, n, node) for n, node in enumerate(nodes)]
    for start, negated_end, _, node in sorted(placed):
        while ends and ends[-1] <= start:
            del ends[-1], around[-1]
        yield node, around
        around.append(node)
        ends.append(-negated_end)
