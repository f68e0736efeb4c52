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
        self.snapshot: bool = settings.take("snapshot", bool, False)

    def read(self) -> list[Record]:
        return self._parse(self._text(bytes), generation=1)

    def follow(self, generations: list[str]) -> list[Record]:
        """Bring the text taken in each generation up to date, and give the records of all."""
        taken = self._text(self.file.finished_part)
        if generations and taken.startswith(generations[-1]):
            generations.pop()
        generations.append(taken)
        begun = [(n, text) for n, text in enumerate(generations, 1) if any(self.file.records(text))]
        return [record for number, text in begun for record in self._parse(text, number)]

    def _text(self, cut: Callable[[bytes], bytes]) -> str:
        with located(self.file.name, exit_code=1), reported_as("unreadable", OSError, UnicodeError):
            return cut(self.file.path.read_bytes()).decode()

    def _parse(self, content: str, generation: int) -> list[Record]:
        records = self.file.records(content)
        with located(self.file.name, exit_code=1):
            decode = self.file.format.decoder(records, self.schema)
        name = self.file.name
        return [_record(Origin(name, generation, line), text, decode) for line, text in records]
