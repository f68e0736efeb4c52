"""Walking the graph of uses."""

from collections import deque
from collections.abc import Iterable

from pinionlib.model import PROJECT, Graph, Id


def chains_from(graph: Graph, start: Id) -> dict[Id, list[Id]]:
    """The shortest chain to all that `start` leads to. Of equals, the one that sorts first."""
    chains = {start: [start]}
    waiting = deque([start])
    while waiting:
        owner = waiting.popleft()
        for used in sorted(graph[owner] - chains.keys()):
            chains[used] = [*chains[owner], used]
            waiting.append(used)
    return chains


def merge(graphs: Iterable[Graph]) -> Graph:
    merged: Graph = {}
    for graph in graphs:
        for owner, used in graph.items():
            merged.setdefault(owner, set()).update(used)
    return merged


def install_steps(graph: Graph) -> list[list[Id]]:
    """The releases in groups that use each other, with each group after all that it uses."""
    waiting = {each: set(chains_from(graph, each)) for each in graph.keys() - {PROJECT}}
    steps = []
    while waiting:
        # A release is ready when all that it still waits for is waiting for it in turn.
        first = min(
            each for each, needs in waiting.items() if all(each in waiting[need] for need in needs)
        )
        step = waiting[first]
        steps.append(sorted(step))
        waiting = {each: needs - step for each, needs in waiting.items() if each not in step}
    return steps
