"""Versions and their order."""

from typing import Any, NamedTuple

from pinionlib.documents import matching

NUMBER = "(0|[1-9][0-9]*)"
VERSION = rf"{NUMBER}\.{NUMBER}\.{NUMBER}(?:-([a-z]+)\.{NUMBER})?"


class Version(NamedTuple):
    """The fields stand in the order in which they are compared."""

    numbers: tuple[int, ...]
    plain: bool = True
    preview: tuple[str, int] | tuple[()] = ()

    @property
    def series(self) -> tuple[int, ...]:
        """The numbers up to and including the first that is not zero."""
        for length, number in enumerate(self.numbers, start=1):
            if number:
                return self.numbers[:length]
        return self.numbers

    def __str__(self) -> str:
        text = ".".join(map(str, self.numbers))
        return text if self.plain else "{}-{}.{}".format(text, *self.preview)


def parse_version(value: Any) -> Version:
    *digits, word, serial = matching(VERSION, value).groups()
    numbers = tuple(map(int, digits))
    return Version(numbers, False, (word, int(serial))) if word else Version(numbers)
