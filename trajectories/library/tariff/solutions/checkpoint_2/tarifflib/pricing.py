"""Decide which rules apply to an order, and for how much."""

from fractions import Fraction
from typing import NamedTuple

from tarifflib.evaluation import Evaluator
from tarifflib.names import Program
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
    evaluator = Evaluator(program, {"order": order})
    for rule in program.rules.values():
        if evaluator.evaluate(rule.condition, {}):
            return [Line(rule.name, evaluator.evaluate(rule.amount, {}))]
    return []
