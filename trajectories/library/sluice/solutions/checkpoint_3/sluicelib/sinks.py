"""What a sink writes."""

from pathlib import Path

from sluicelib.files import DataFile
from sluicelib.settings import Settings
from sluicelib.tables import Schema


class Sink:
    def __init__(self, settings: Settings, folder: Path, schema: Schema) -> None:
        self.file = DataFile(settings, folder)
        self.schema = schema
