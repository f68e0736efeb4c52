"""Kinds of value, named as the user knows them."""

from fractions import Fraction

from tarifflib.values import Value

NUMBER, TEXT, BOOLEAN, OBJECT = "number", "text", "boolean", "object"
KINDS = {Fraction: NUMBER, str: TEXT, bool: BOOLEAN, dict: OBJECT}


def value_fits(value: Value, wanted: str) -> bool:
    return KINDS.get(type(value)) == wanted
