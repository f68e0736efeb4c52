"""What each operator and built-in function takes, and what it computes."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from tarifflib.faults import Fault, Place
from tarifflib.kinds import ANY, BOOLEAN, LIST_OF, NUMBER, OBJECT, TEXT, value_fits
from tarifflib.tokens import CHARGE
from tarifflib.values import Value, nearest


class Operation(NamedTuple):
    signatures: list[tuple[str, ...]]
    result: str
    compute: Callable[..., Value]

    @property
    def arity(self) -> int:
        return len(self.signatures[0])

    def accepts(self, operands: Sequence[Any], fits: Callable[[Any, str], bool]) -> bool:
        """Whether the operands, which may be values or types, meet one of the signatures."""
        return any(all(map(fits, operands, signature)) for signature in self.signatures)

    def apply(self, place: Place, operands: Sequence[Value]) -> Value:
        if not self.accepts(operands, value_fits):
            raise Fault(place, "type-mismatch")
        try:
            return self.compute(*operands)
        except ZeroDivisionError:
            raise Fault(place, "division-by-zero") from None
        except KeyError:
            raise Fault(place, "missing-field") from None


ONE_NUMBER = [(NUMBER,)]
TWO_NUMBERS = [(NUMBER, NUMBER)]
ONE_BOOLEAN = [(BOOLEAN,)]
ORDERED = [*TWO_NUMBERS, (TEXT, TEXT)]
EQUATABLE = [*ORDERED, (BOOLEAN, BOOLEAN)]
SEARCHABLE = [(kind, LIST_OF + kind) for kind, _ in EQUATABLE]

TRUTH = Operation(ONE_BOOLEAN, BOOLEAN, bool)
ITEMS = Operation([(LIST_OF + ANY,)], ANY, list)

OPERATORS = {
    "+": Operation(TWO_NUMBERS, NUMBER, operator.add),
    "-": Operation(TWO_NUMBERS, NUMBER, operator.sub),
    "*": Operation(TWO_NUMBERS, NUMBER, operator.mul),
    "/": Operation(TWO_NUMBERS, NUMBER, operator.truediv),
    "negate": Operation(ONE_NUMBER, NUMBER, operator.neg),
    "==": Operation(EQUATABLE, BOOLEAN, operator.eq),
    "!=": Operation(EQUATABLE, BOOLEAN, operator.ne),
    "<": Operation(ORDERED, BOOLEAN, operator.lt),
    "<=": Operation(ORDERED, BOOLEAN, operator.le),
    ">": Operation(ORDERED, BOOLEAN, operator.gt),
    ">=": Operation(ORDERED, BOOLEAN, operator.ge),
    "in": Operation(SEARCHABLE, BOOLEAN, lambda wanted, items: wanted in items),
    "not": Operation(ONE_BOOLEAN, BOOLEAN, operator.not_),
    ".": Operation([(OBJECT, TEXT)], ANY, operator.getitem),
    "when": TRUTH,
    CHARGE: Operation(ONE_NUMBER, NUMBER, lambda amount: nearest(amount * 100) / 100),
}

FUNCTIONS = {
    "min": Operation(TWO_NUMBERS, NUMBER, min),
    "max": Operation(TWO_NUMBERS, NUMBER, max),
    "ceil": Operation(ONE_NUMBER, NUMBER, lambda number: Fraction(math.ceil(number))),
    "round": Operation(ONE_NUMBER, NUMBER, nearest),
    "count": Operation(ITEMS.signatures, NUMBER, lambda items: Fraction(len(items))),
    "sum": Operation([(LIST_OF + NUMBER,)], NUMBER, partial(sum, start=Fraction())),
    "any": Operation([(LIST_OF + BOOLEAN,)], BOOLEAN, any),
    "all": Operation([(LIST_OF + BOOLEAN,)], BOOLEAN, all),
}
