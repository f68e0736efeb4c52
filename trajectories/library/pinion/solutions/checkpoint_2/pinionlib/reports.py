"""The lines that describe an answer."""

from pinionlib.faults import Fault
from pinionlib.graphs import chains_from
from pinionlib.model import PROJECT, Graph


def listing(graph: Graph) -> list[str]:
    return list(map(str, sorted(graph.keys() - {PROJECT})))


def explanation(graph: Graph, name: str) -> list[str]:
    chains = chains_from(graph, PROJECT)
    wanted = [each for each in graph.keys() - {PROJECT} if each.name == name]
    if not wanted:
        raise Fault("not-needed", name)
    return [" -> ".join(map(str, chains[each])) for each in wanted]
