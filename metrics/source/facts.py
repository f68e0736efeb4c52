"""What one file's content says, wherever the file is kept. This is what the cache holds."""

from typing import NamedTuple


class Unit(NamedTuple):
    """A function, a module's own code, or a class (which has no mass, but can hide a namesake)."""

    name: str
    line: int
    sloc: int
    complexity: int
    cognitive: int


class Span(NamedTuple):
    """Lines `first` to `last`, labelled with a clone's fingerprint or a rule's name."""

    label: str
    first: int
    last: int


class FileFacts(NamedTuple):
    code_lines: list[int]
    units: list[Unit]
    clone_candidates: list[Span]
    findings: list[Span]
    maintainability: float


class Unreadable(Exception):
    """The content cannot be analysed. The message says why."""
