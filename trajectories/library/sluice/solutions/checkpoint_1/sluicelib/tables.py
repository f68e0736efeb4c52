"""Rows, their schemas, and the shape of a step between them."""

from collections.abc import Callable
from typing import NamedTuple

from sluicelib.faults import ensure
from sluicelib.values import Cell, Type, Value

Schema = dict[str, Type]
Row = dict[str, Value]
Rows = list[Row]


class Step(NamedTuple):
    schema: Schema
    apply: Callable[[Rows], Rows]


def make_schema(columns: list[tuple[str, Type]]) -> Schema:
    schema = dict(columns)
    ensure(len(schema) == len(columns), "duplicate-column")
    return schema


def sort_rows(rows: Rows, descending: dict[str, bool]) -> Rows:
    """Sort stably by the given columns, with nulls last in both directions."""
    for name, reverse in reversed(descending.items()):
        known = [row for row in rows if row[name] is not None]
        nulls = [row for row in rows if row[name] is None]
        rows = sorted(known, key=lambda row: row[name], reverse=reverse) + nulls
    return rows


def cells_of(row: Row, schema: Schema) -> list[Cell]:
    return [kind.to_cell(row[name]) for name, kind in schema.items()]
