"""Decide which rules apply to an order, and for how much."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tarifflib.evaluation import Evaluator, Scope
from tarifflib.names import Program
from tarifflib.syntax import Rule
from tarifflib.values import Unknown, Value, add_up, contains, unknown_among

UNKNOWN = "{{ needle: unknown }}"


class Line(NamedTuple):
    label: str
    amount: Fraction | Unknown

    def __str__(self) -> str:
        if isinstance(self.amount, Unknown):
            return " ".join([self.label, UNKNOWN, *sorted(self.amount.needs)])
        whole, cents = divmod(int(abs(self.amount) * 100), 100)
        return f"{self.label} {'-' if self.amount < 0 else ''}{whole}.{cents:02}"


def total(lines: list[Line]) -> Fraction | Unknown:
    return add_up([line.amount for line in lines])


def price(program: Program, order: Value) -> list[Line]:
    lines: list[Line] = []
    groups: dict[str | None, bool | Unknown] = {}
    for rule in sorted(program.rules.values(), key=lambda rule: -rule.priority):
        closed = groups.get(rule.group, False)
        if closed is True:
            continue
        evaluator = Evaluator(program, {"order": order, "subtotal": total(lines)})
        for label, scope, condition in _cases(rule, evaluator):
            if condition is False:
                continue
            doubt = unknown_among([closed, condition])
            lines.append(Line(label, doubt or evaluator.evaluate(rule.amount, scope)))
            if rule.group:
                groups[rule.group] = contains(True, [groups.get(rule.group, False), condition])
    return lines


def _cases(rule: Rule, evaluator: Evaluator) -> Iterator[tuple[str, Scope, Value]]:
    """The label, scope and condition of each line that a rule might give."""
    if not rule.loop:
        yield rule.name, {}, evaluator.evaluate(rule.condition, {})
    elif isinstance(scopes := evaluator.scopes(rule.loop, {}), Unknown):
        yield rule.name, {}, scopes
    else:
        for number, scope in enumerate(scopes, 1):
            yield f"{rule.name}[{number}]", scope, evaluator.evaluate(rule.condition, scope)
