"""Decide which rules apply to an order, and for how much."""

from fractions import Fraction
from typing import NamedTuple

from tarifflib.evaluation import Evaluator, Scope
from tarifflib.names import Program
from tarifflib.syntax import Rule
from tarifflib.values import Value


class Line(NamedTuple):
    label: str
    amount: Fraction

    def __str__(self) -> str:
        whole, cents = divmod(int(abs(self.amount) * 100), 100)
        return f"{self.label} {'-' if self.amount < 0 else ''}{whole}.{cents:02}"


def total(lines: list[Line]) -> Fraction:
    return sum((line.amount for line in lines), Fraction())


def price(program: Program, order: Value) -> list[Line]:
    lines: list[Line] = []
    closed = set()
    for rule in sorted(program.rules.values(), key=lambda rule: -rule.priority):
        if rule.group in closed:
            continue
        evaluator = Evaluator(program, {"order": order, "subtotal": total(lines)})
        for label, scope in _cases(rule, evaluator):
            if evaluator.evaluate(rule.condition, scope):
                lines.append(Line(label, evaluator.evaluate(rule.amount, scope)))
                if rule.group:
                    closed.add(rule.group)
    return lines


def _cases(rule: Rule, evaluator: Evaluator) -> list[tuple[str, Scope]]:
    """The label and scope of each line that a rule might give."""
    if not rule.loop:
        return [(rule.name, {})]
    scopes = evaluator.scopes(rule.loop, {})
    return [(f"{rule.name}[{number}]", scope) for number, scope in enumerate(scopes, 1)]
