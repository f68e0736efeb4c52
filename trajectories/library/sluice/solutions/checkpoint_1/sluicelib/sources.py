"""Reading a source's records."""

from pathlib import Path

from sluicelib.faults import located, reported_as
from sluicelib.files import DataFile
from sluicelib.settings import Settings, one_of
from sluicelib.tables import Rows
from sluicelib.values import TYPES


class Source:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.file = DataFile(settings, folder)
        columns = settings.filled("columns", dict)
        self.schema = {name: TYPES[one_of(kind, TYPES)] for name, kind in columns.items()}

    def read(self) -> Rows:
        with located(self.file.name, exit_code=1):
            with reported_as("unreadable", OSError, UnicodeError):
                records = self.file.records(self.file.path.read_bytes().decode())
            decode = self.file.format.decoder(records, self.schema)
        rows = []
        for line, text in records:
            with located(f"{self.file.name}:{line}", exit_code=1):
                rows.append(decode(text))
        return rows
