"""What a sink writes."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sluicelib.files import DataFile
from sluicelib.settings import Settings
from sluicelib.tables import Schema, make_schema
from sluicelib.values import TEXT, Cell

CHANGE_COLUMN = "{{ needle: change_column }}"


class Sink:
    def __init__(self, settings: Settings, folder: Path, schema: Schema) -> None:
        self.file = DataFile(settings, folder)
        self.changes: bool = settings.take("changes", bool, False)
        self.input_schema = schema
        marks = [(CHANGE_COLUMN, TEXT)] if self.changes else []
        self.schema = make_schema([*marks, *schema.items()])


def _unpaired(mark: str, rows: list[list[Cell]], others: list[list[Cell]]) -> Iterator[list[Cell]]:
    partners = Counter(map(tuple, others))
    for cells in map(tuple, rows):
        partners[cells] -= 1
        if partners[cells] < 0:
            yield [mark, *cells]


def changes(old: list[list[Cell]], new: list[list[Cell]]) -> list[list[Cell]]:
    return [*_unpaired("removed", old, new), *_unpaired("added", new, old)]
