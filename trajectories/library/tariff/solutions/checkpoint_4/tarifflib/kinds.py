"""Types, written as `check` prints them, and what meets a demand for one."""

from collections.abc import Iterable
from fractions import Fraction

from tarifflib.values import Value

NUMBER, TEXT, BOOLEAN, OBJECT, ANY = "number", "text", "boolean", "object", "any"
LIST_OF = "list of "
KINDS = {Fraction: NUMBER, str: TEXT, bool: BOOLEAN, dict: OBJECT}
GIVEN = {"order": OBJECT, "subtotal": NUMBER}


def item_type(whole: str) -> str:
    return whole.removeprefix(LIST_OF) if whole.startswith(LIST_OF) else ANY


def common_type(types: Iterable[str]) -> str:
    distinct = set(types)
    return distinct.pop() if len(distinct) == 1 else ANY


def type_fits(found: str, wanted: str) -> bool:
    if found.startswith(LIST_OF) and wanted.startswith(LIST_OF):
        return type_fits(item_type(found), item_type(wanted))
    return found == wanted or ANY in (found, wanted)


def value_fits(value: Value, wanted: str) -> bool:
    if wanted == ANY:
        return True
    if isinstance(value, list):
        return wanted.startswith(LIST_OF) and all(value_fits(x, item_type(wanted)) for x in value)
    return KINDS[type(value)] == wanted
