"""The files that a pipeline names."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sluicelib import csvformat, jsonlformat
from sluicelib.faults import Fault
from sluicelib.settings import Settings, one_of
from sluicelib.values import Cell

FORMATS = {".csv": csvformat, ".jsonl": jsonlformat}


class Output(NamedTuple):
    name: str
    path: Path
    text: str


class DataFile:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.name: str = settings.take("path", str)
        self.path = folder / self.name
        self.format = FORMATS[one_of(self.path.suffix, FORMATS)]

    def records(self, text: str) -> Iterator[tuple[int, str]]:
        """Each record's first line number, and its text without the last line end."""
        line = 1
        for match in self.format.RECORD.finditer(text):
            if record := match[0].removesuffix("\n").removesuffix("\r"):
                yield line, record
            line += match[0].count("\n")

    def output(self, names: Iterable[str], rows: list[list[Cell]]) -> Output:
        lines = self.format.encode(list(names), rows)
        return Output(self.name, self.path, "".join(f"{line}\n" for line in lines))


def write(output: Output) -> None:
    if not output.path.parent.is_dir():
        raise Fault("unwritable", output.name)
    output.path.write_bytes(output.text.encode())
