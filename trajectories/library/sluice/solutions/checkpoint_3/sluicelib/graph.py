"""The nodes of a pipeline in either form, and the order in which they can run."""

import re
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from sluicelib.faults import Fault, ensure, located
from sluicelib.settings import Settings, expect, one_of
from sluicelib.steps import GRAPH_STEPS, STEPS

INPUT_KEYS = {"source": [], "join": ["left", "right"]}


class Node(NamedTuple):
    place: str
    op: str
    inputs: list[str]
    settings: Settings


def _chain(top: Settings) -> dict[str, Node]:
    """A chain is a graph whose IDs are its places."""
    nodes = [Node("source", "source", [], Settings(top.take("source", dict)))]
    for number, item in enumerate(top.take("steps", list, []), 1):
        place = f"step {number}"
        with located(place):
            settings = Settings(item)
            op = one_of(settings.take("op", str), STEPS)
        nodes.append(Node(place, op, [nodes[-1].place], settings))
    nodes.append(Node("sink", "sink", [nodes[-1].place], Settings(top.take("sink", dict))))
    return {node.place: node for node in nodes}


def _inputs(op: str, settings: Settings) -> list[str]:
    if op == "union":
        return [expect(name, str) for name in settings.filled("inputs", list)]
    return [settings.take(key, str) for key in INPUT_KEYS.get(op, ["input"])]


def _node(name: str, item: object) -> Node:
    ensure(re.fullmatch("[a-z][a-z0-9_]*", name))
    place = f"node {name}"
    with located(place):
        settings = Settings(item)
        op = one_of(settings.take("op", str), ["source", "sink", *GRAPH_STEPS])
        return Node(place, op, _inputs(op, settings), settings)


def read_nodes(top: Settings) -> dict[str, Node]:
    if "nodes" in top:
        return {name: _node(name, item) for name, item in top.filled("nodes", dict).items()}
    return _chain(top)


def running_order(nodes: dict[str, Node]) -> list[str]:
    sorter = TopologicalSorter({name: node.inputs for name, node in nodes.items()})
    try:
        return [name for name in sorter.static_order() if name in nodes]
    except CycleError as error:
        raise Fault("cycle", nodes[error.args[1].pop()].place, exit_code=2) from error


def ensure_used(nodes: dict[str, Node]) -> None:
    used = {name for node in nodes.values() for name in node.inputs}
    for name, node in nodes.items():
        if name not in used and node.op != "sink":
            raise Fault("unused-node", node.place, exit_code=2)
