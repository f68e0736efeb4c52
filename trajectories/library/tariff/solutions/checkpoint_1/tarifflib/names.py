"""Find the faults in names, without evaluating anything."""

from collections.abc import Iterator

from tarifflib.faults import Fault
from tarifflib.operations import FUNCTIONS
from tarifflib.syntax import Literal, Node, Rule, Use


def name_faults(rules: list[Rule]) -> Iterator[Fault]:
    seen = set()
    for rule in rules:
        if rule.name in seen:
            yield Fault(rule.place, "duplicate-name")
        seen.add(rule.name)
        yield from _faults_in(rule.condition)
        yield from _faults_in(rule.amount)


def _faults_in(node: Node) -> Iterator[Fault]:
    if isinstance(node, Literal):
        return
    if isinstance(node, Use) and node.name != "order":
        if node.name not in FUNCTIONS:
            yield Fault(node.place, "unknown-name")
        elif len(node.operands) != FUNCTIONS[node.name].arity:
            yield Fault(node.place, "bad-call")
    for operand in node.operands:
        yield from _faults_in(operand)
