"""The quarantine's settings, and the entries that it holds."""

from pathlib import Path
from typing import NamedTuple

from sluicelib.faults import Fault, located
from sluicelib.files import DataFile, Output
from sluicelib.settings import Settings

LIMIT = int("{{ needle: bad_limit }}")


class Entry(NamedTuple):
    origin: str
    code: str
    place: str | None
    text: str


class Quarantine:
    def __init__(self, item: object, folder: Path) -> None:
        with located("quarantine"), Settings(item) as settings:
            self.file = DataFile(settings, folder) if "path" in settings else None
            self._limit = settings.at_least("limit", 0, LIMIT)

    def enforce_limit(self, entries: list[Entry], previous: dict[str, str]) -> None:
        """Only entries count whose origin did not have the same text in the previous run."""
        if sum(previous.get(entry.origin) != entry.text for entry in entries) > self._limit:
            raise Fault("over-limit", "quarantine")

    def outputs(self, entries: list[Entry]) -> list[Output]:
        return [self.file.output(Entry._fields, list(map(list, entries)))] if self.file else []
