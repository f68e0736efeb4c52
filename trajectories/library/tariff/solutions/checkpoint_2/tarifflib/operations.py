"""What each operator and built-in function takes, and what it computes."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from tarifflib.faults import Fault, Place
from tarifflib.kinds import ANY, BOOLEAN, LIST_OF, NUMBER, OBJECT, TEXT, value_fits
from tarifflib.tokens import CHARGE
from tarifflib.values import Value, nearest


class Operation(NamedTuple):
    signatures: list[tuple[str, ...]]
    compute: Callable[..., Value]

    @property
    def arity(self) -> int:
        return len(self.signatures[0])

    def apply(self, place: Place, operands: Sequence[Value]) -> Value:
        if not any(all(map(value_fits, operands, kinds)) for kinds in self.signatures):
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

TRUTH = Operation(ONE_BOOLEAN, bool)
ITEMS = Operation([(LIST_OF + ANY,)], list)

OPERATORS = {
    "+": Operation(TWO_NUMBERS, operator.add),
    "-": Operation(TWO_NUMBERS, operator.sub),
    "*": Operation(TWO_NUMBERS, operator.mul),
    "/": Operation(TWO_NUMBERS, operator.truediv),
    "negate": Operation(ONE_NUMBER, operator.neg),
    "==": Operation(EQUATABLE, operator.eq),
    "!=": Operation(EQUATABLE, operator.ne),
    "<": Operation(ORDERED, operator.lt),
    "<=": Operation(ORDERED, operator.le),
    ">": Operation(ORDERED, operator.gt),
    ">=": Operation(ORDERED, operator.ge),
    "in": Operation(SEARCHABLE, lambda wanted, items: wanted in items),
    "not": Operation(ONE_BOOLEAN, operator.not_),
    ".": Operation([(OBJECT, TEXT)], operator.getitem),
    "when": TRUTH,
    CHARGE: Operation(ONE_NUMBER, lambda amount: nearest(amount * 100) / 100),
}

FUNCTIONS = {
    "min": Operation(TWO_NUMBERS, min),
    "max": Operation(TWO_NUMBERS, max),
    "ceil": Operation(ONE_NUMBER, lambda number: Fraction(math.ceil(number))),
    "round": Operation(ONE_NUMBER, nearest),
    "count": Operation(ITEMS.signatures, lambda items: Fraction(len(items))),
    "sum": Operation([(LIST_OF + NUMBER,)], partial(sum, start=Fraction())),
    "any": Operation([(LIST_OF + BOOLEAN,)], any),
    "all": Operation([(LIST_OF + BOOLEAN,)], all),
}
