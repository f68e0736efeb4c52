"""Evaluate expressions whose names are sound."""

from tarifflib.faults import Place
from tarifflib.operations import FUNCTIONS, OPERATORS, TRUTH
from tarifflib.syntax import Apply, Literal, Node, Use
from tarifflib.values import Value


def evaluate(node: Node, order: Value) -> Value:
    match node:
        case Literal(value):
            return value
        case Use("order"):
            return order
        case Apply("if", place, (test, chosen, other)):
            return evaluate(chosen if _truth(place, test, order) else other, order)
        case Apply("and" | "or"):
            return _logic(node, order)
    table = FUNCTIONS if isinstance(node, Use) else OPERATORS
    return table[node.name].apply(node.place, [evaluate(each, order) for each in node.operands])


def _logic(node: Apply, order: Value) -> Value:
    combine = all if node.name == "and" else any
    return combine(_truth(node.place, side, order) for side in node.operands)


def _truth(place: Place, node: Node, order: Value) -> Value:
    return TRUTH.apply(place, [evaluate(node, order)])
