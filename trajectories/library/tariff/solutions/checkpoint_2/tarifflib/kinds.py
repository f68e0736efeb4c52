"""Kinds of value, named as the user knows them."""

from fractions import Fraction

from tarifflib.values import Value

NUMBER, TEXT, BOOLEAN, OBJECT, ANY = "number", "text", "boolean", "object", "any"
LIST_OF = "list of "
KINDS = {Fraction: NUMBER, str: TEXT, bool: BOOLEAN, dict: OBJECT}
GIVEN = {"order": OBJECT}


def item_type(whole: str) -> str:
    return whole.removeprefix(LIST_OF) if whole.startswith(LIST_OF) else ANY


def value_fits(value: Value, wanted: str) -> bool:
    if wanted == ANY:
        return True
    if isinstance(value, list):
        return wanted.startswith(LIST_OF) and all(value_fits(x, item_type(wanted)) for x in value)
    return KINDS[type(value)] == wanted
