"""Read an order into values."""

import json
from fractions import Fraction
from typing import Any, NoReturn

from tarifflib.faults import Fault, Place
from tarifflib.files import read_text
from tarifflib.values import Record, Unknown, Value


def read_order(path: str) -> Value:
    text = read_text(path, Place(path))
    try:
        order = json.loads(text, parse_int=Fraction, parse_float=Fraction, parse_constant=_refuse)
    except ValueError:
        order = None
    if not isinstance(order, dict):
        raise Fault(Place(path), "bad-order")
    return _located(order, "order")


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def _located(data: Any, path: str) -> Value:
    if isinstance(data, dict):
        return Record(path, {name: _located(x, f"{path}.{name}") for name, x in data.items()})
    if isinstance(data, list):
        return [_located(item, f"{path}[{number}]") for number, item in enumerate(data, 1)]
    return Unknown({path}) if data is None else data
