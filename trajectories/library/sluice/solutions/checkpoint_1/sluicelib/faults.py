"""What can go wrong, and where."""

from collections.abc import Iterator
from contextlib import contextmanager


class Fault(Exception):
    """Stops the command."""

    def __init__(self, code: str, place: str, exit_code: int = 1) -> None:
        super().__init__(f"{code} {place}")
        self.exit_code = exit_code


class Invalid(Exception):
    """The code of a fault, raised where its place is not known."""


def ensure(condition: object, code: str = "bad-pipeline") -> None:
    if not condition:
        raise Invalid(code)


@contextmanager
def located(place: str, exit_code: int = 2) -> Iterator[None]:
    """Give a place to whatever is found invalid inside."""
    try:
        yield
    except Invalid as error:
        raise Fault(str(error), place, exit_code) from error


@contextmanager
def reported_as(code: str, *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise Invalid(code) from error
