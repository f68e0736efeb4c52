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
        start, end = node.byte_range
        sums, offsets = self._sums, self._offsets
        return sums[bisect_left(offsets, end)] - sums[bisect_left(offsets, start)]


def with_ancestors(nodes: Iterable[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """Each node, in source order, with those of the same list around it, outermost first."""
    around: list[Node] = []
    for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
        while around and around[-1].end_byte <= node.start_byte:
            around.pop()
        yield node, around
        around.append(node)
