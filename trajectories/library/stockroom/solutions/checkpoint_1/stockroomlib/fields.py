"""Check the form of the values on a command line."""

import re

from stockroomlib.faults import Fault


def sku(text: str) -> str:
    return _matching(r"[A-Za-z0-9][A-Za-z0-9-]{0,11}", text, "bad-sku").upper()


def name(text: str) -> str:
    if not text.strip():
        raise Fault("bad-name", "a name cannot be blank")
    return text


def number(text: str) -> int:
    return int(_matching(r"[0-9]{1,9}", text, "bad-quantity"))


def quantity(text: str) -> int:
    if units := number(text):
        return units
    raise Fault("bad-quantity", "it must be above zero")


def cost(text: str) -> str:
    return _matching(r"[0-9]{1,12}(\.[0-9]{1,4})?", text, "bad-cost")


def _matching(pattern: str, text: str, code: str) -> str:
    if not re.fullmatch(pattern, text):
        raise Fault(code, text)
    return text
