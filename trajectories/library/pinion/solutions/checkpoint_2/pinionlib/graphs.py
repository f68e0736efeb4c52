"""Walking the graph of uses."""

from collections import deque

from pinionlib.model import Graph, Id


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
