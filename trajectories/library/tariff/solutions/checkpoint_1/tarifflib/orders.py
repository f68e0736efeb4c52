"""Read an order into values."""

import json
from fractions import Fraction
from typing import Any, NoReturn

from tarifflib.faults import Fault, Place
from tarifflib.files import read_text
from tarifflib.values import Value


def read_order(path: str) -> Value:
    text = read_text(path)
    try:
        order = json.loads(
            text,
            parse_int=Fraction,
            parse_float=Fraction,
            parse_constant=_refuse,
            object_hook=_present,
        )
    except ValueError:
        order = None
    if not isinstance(order, dict):
        raise Fault(Place(path), "bad-order")
    return order


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def _present(fields: dict[str, Any]) -> Value:
    return {name: value for name, value in fields.items() if value is not None}
