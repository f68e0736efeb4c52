"""Faults, and where they are."""

from dataclasses import dataclass
from typing import NamedTuple


class Place(NamedTuple):
    path: str
    line: int = 0
    column: int = 0


@dataclass(order=True, unsafe_hash=True)
class Fault(Exception):
    place: Place
    code: str

    def __str__(self) -> str:
        return f"{self.place.path}:{self.place.line}:{self.place.column}: {self.code}"
