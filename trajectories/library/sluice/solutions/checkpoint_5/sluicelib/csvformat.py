"""CSV, in which quotes tell text from null."""

import json
import re
from collections.abc import Callable, Iterator

from sluicelib.faults import Invalid, ensure, reported_as
from sluicelib.tables import Schema, Values
from sluicelib.values import Cell, Type, Value

NULL_WORD = "{{ needle: null_word }}"
NULLS = ("", NULL_WORD)
RECORD = re.compile(r'(?:[^"\n]+|"[^"]*"?)*(?P<end>\n?)')
CELL = re.compile(r'("(?:[^"]|"")*"|[^",]*),')


def _split(record: str) -> list[str]:
    cells = CELL.findall(f"{record},")
    ensure(",".join(cells) == record, "bad-row")
    return cells


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _value(cell: str, kind: Type) -> Value:
    return None if cell in NULLS else kind.from_text(_unquote(cell))


def decoder(records: Iterator[tuple[int, str]], schema: Schema) -> Callable[[str], Values]:
    """Take the header from the records, and give a function that reads the others."""
    with reported_as("bad-header", StopIteration, Invalid):
        header = [_unquote(cell) for cell in _split(next(records)[1])]
    ensure(all(header.count(name) == 1 for name in schema), "bad-header")

    def decode(record: str) -> Values:
        with reported_as("bad-row", ValueError):
            cells = dict(zip(header, _split(record), strict=True))
        return {name: _value(cells[name], kind) for name, kind in schema.items()}

    return decode


def _show(cell: Cell) -> str:
    if cell is None:
        return NULL_WORD
    if not isinstance(cell, str):
        return json.dumps(cell)
    if cell in NULLS or re.search(r'[,"\r\n]', cell):
        return '"{}"'.format(cell.replace('"', '""'))
    return cell


def encode(names: list[str], rows: list[list[Cell]]) -> list[str]:
    return [",".join(map(_show, cells)) for cells in [names, *rows]]
