"""Evaluate expressions whose names are sound."""

from tarifflib.faults import Place
from tarifflib.names import Program
from tarifflib.operations import ITEMS, OPERATORS, TRUTH, Operation
from tarifflib.syntax import Apply, Comprehension, Listing, Literal, Loop, Node, Use
from tarifflib.values import Unknown, Value, all_true, contains, unknown_among

Scope = dict[str, Value]


class Evaluator:
    """Named values are remembered, so an evaluator serves one set of given values."""

    def __init__(self, program: Program, given: Scope) -> None:
        self._targets = program.targets
        self._given = given
        self._remembered: dict[Place, Value] = {}

    def evaluate(self, node: Node, scope: Scope) -> Value:
        match node:
            case Literal(value):
                return value
            case Use():
                return self._use(node, scope)
            case Listing(items):
                return [self.evaluate(item, scope) for item in items]
            case Comprehension():
                return self._comprehension(node, scope)
            case Apply("if"):
                return self._choice(node, scope)
            case Apply("and" | "or"):
                return self._logic(node, scope)
            case Apply("??"):
                return self._fallback(node, scope)
        operands = [self.evaluate(operand, scope) for operand in node.operands]
        return OPERATORS[node.name].apply(node.place, operands)

    def scopes(self, loop: Loop, scope: Scope) -> list[Scope] | Unknown:
        """The scope in which each item of a loop is seen."""
        items = ITEMS.apply(loop.place, [self.evaluate(loop.source, scope)])
        return unknown_among([items]) or [scope | {loop.variable: item} for item in items]

    def _use(self, node: Use, scope: Scope) -> Value:
        target = self._targets.get(node.place)
        if not target:
            return (self._given | scope)[node.name]
        arguments = [self.evaluate(operand, scope) for operand in node.operands]
        if isinstance(target, Operation):
            return target.apply(node.place, arguments)
        if arguments:
            names = (parameter.text for parameter in target.parameters)
            return self.evaluate(target.body, dict(zip(names, arguments, strict=True)))
        if target.place not in self._remembered:
            self._remembered[target.place] = self.evaluate(target.body, {})
        return self._remembered[target.place]

    def _comprehension(self, node: Comprehension, scope: Scope) -> Value:
        scopes = self.scopes(node.loop, scope)
        if isinstance(scopes, Unknown):
            return scopes
        conditions, items = [], []
        for inner in scopes:
            conditions.append(self.evaluate(node.condition, inner))
            if conditions[-1] is True:
                items.append(self.evaluate(node.item, inner))
        return unknown_among(conditions) or items

    def _choice(self, node: Apply, scope: Scope) -> Value:
        test, chosen, other = node.operands
        truth = self._truth(node.place, test, scope)
        return unknown_among([truth]) or self.evaluate(chosen if truth else other, scope)

    def _logic(self, node: Apply, scope: Scope) -> Value:
        left, right = node.operands
        decisive = node.name == "or"
        sides = [self._truth(node.place, left, scope)]
        if decisive not in sides:
            sides.append(self._truth(node.place, right, scope))
        return contains(True, sides) if decisive else all_true(sides)

    def _fallback(self, node: Apply, scope: Scope) -> Value:
        unknowns = []
        for side in node.operands:
            value = self.evaluate(side, scope)
            if not isinstance(value, Unknown):
                return value
            unknowns.append(value)
        return unknown_among(unknowns)

    def _truth(self, place: Place, node: Node, scope: Scope) -> Value:
        return TRUTH.apply(place, [self.evaluate(node, scope)])
