"""Reading a source's records."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sluicelib.faults import Invalid, located, reported_as
from sluicelib.files import DataFile
from sluicelib.settings import Settings, one_of
from sluicelib.tables import Origin, Values
from sluicelib.values import TYPES


class Record(NamedTuple):
    """It has values, or else the code that says what is wrong with it."""

    origin: Origin
    text: str
    values: Values
    code: str | None = None


def _record(origin: Origin, text: str, decode: Callable[[str], Values]) -> Record:
    try:
        return Record(origin, text, decode(text))
    except Invalid as error:
        return Record(origin, text, {}, str(error))


class Source:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.file = DataFile(settings, folder)
        columns = settings.filled("columns", dict)
        self.schema = {name: TYPES[one_of(kind, TYPES)] for name, kind in columns.items()}

    def read(self) -> list[Record]:
        with located(self.file.name, exit_code=1):
            with reported_as("unreadable", OSError, UnicodeError):
                records = self.file.records(self.file.path.read_bytes().decode())
            decode = self.file.format.decoder(records, self.schema)
        return [_record(Origin(self.file.name, line), text, decode) for line, text in records]
