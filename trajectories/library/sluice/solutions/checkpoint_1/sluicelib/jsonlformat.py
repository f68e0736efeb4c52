"""JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator

from sluicelib.faults import ensure, reported_as
from sluicelib.tables import Row, Schema
from sluicelib.values import Cell, load_json

RECORD = re.compile(r".*(?P<end>\n?)")


def decoder(_: Iterator[tuple[int, str]], schema: Schema) -> Callable[[str], Row]:
    def decode(record: str) -> Row:
        with reported_as("bad-row", ValueError):
            item = load_json(record)
        ensure(isinstance(item, dict), "bad-row")
        return {
            name: None if item.get(name) is None else kind.from_json(item[name])
            for name, kind in schema.items()
        }

    return decode


def encode(names: list[str], rows: list[list[Cell]]) -> list[str]:
    return [json.dumps(dict(zip(names, cells, strict=True))) for cells in rows]
