"""Gather, from a file and its imports, the statements that are in force on a day."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from tarifflib.faults import Fault, Place
from tarifflib.files import read_text
from tarifflib.statements import parse
from tarifflib.syntax import Import, Statement


class Edition:
    """The statements of one day in reading order, and the days on which they may change."""

    def __init__(self, path: str, day: date | None) -> None:
        self.statements: list[Statement] = []
        self.limits: set[date] = set()
        self._day = day
        self._finished: set[Path] = set()
        self._read(path, Place(path), ())

    def _read(self, path: str, blame: Place, importers: tuple[Path, ...]) -> None:
        source = read_text(path, blame)
        identity = Path(path).resolve()
        if identity in importers:
            raise Fault(blame, "import-cycle")
        if identity in self._finished:
            return
        folder = path[: path.rfind("/") + 1]
        for statement in self._in_force(path, source):
            if isinstance(statement, Import):
                self._read(folder + statement.file, statement.place, (*importers, identity))
            else:
                self.statements.append(statement)
        self._finished.add(identity)

    def _in_force(self, path: str, source: str) -> Iterator[Statement | Import]:
        # A fault in parsing, however late in the file, comes before any from reading it.
        for period, statement in list(parse(path, source)):
            self.limits.update(filter(None, (period.start, period.end)))
            if period.covers(self._day):
                yield statement


def every_edition(path: str) -> Iterator[Edition]:
    """One edition for each stretch of days in which nothing changes, earliest first."""
    day: date | None = date.min
    while day:
        edition = Edition(path, day)
        yield edition
        day = min((limit for limit in edition.limits if limit > day), default=None)
