"""Faults in a journal, and where they are."""

from contextlib import contextmanager
from typing import NamedTuple


class Place(NamedTuple):
    path: str
    line: int


class Invalid(Exception):
    """A fault's code, raised where its place is not known."""


class Fault(Exception):
    """A fault, as it is shown to the user."""


@contextmanager
def at(place):
    try:
        yield
    except Invalid as code:
        raise Fault(f"{place.path}:{place.line}: {code}") from None


def require(condition, code):
    if not condition:
        raise Invalid(code)
