"""Rows, their schemas, and the shape of a step between them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from sluicelib.faults import ensure
from sluicelib.values import Cell, Type, Value

Schema = dict[str, Type]
Values = dict[str, Value]

# What follows a node's ID in the name of each of its outputs.
MAIN = ""
LATE = ".late"
REJECTED = ".rejected"  # It has no schema, so no node can take it as an input.


class Origin(NamedTuple):
    path: str
    generation: int
    line: int

    def __str__(self) -> str:
        mark = f"#{self.generation}" if self.generation > 1 else ""
        return f"{self.path}{mark}:{self.line}"


class Row(NamedTuple):
    values: Values
    origins: frozenset[Origin]


def derive(values: Values, *parents: Row) -> Row:
    return Row(values, frozenset().union(*(parent.origins for parent in parents)))


Rows = list[Row]
Tables = dict[str, Rows]  # By the name of an output.


class Step(NamedTuple):
    """The schema of each output, and a function from the inputs' rows to the outputs'."""

    schemas: dict[str, Schema]
    apply: Callable[..., Tables]

    @classmethod
    def single(cls, schema: Schema, apply: Callable[..., Rows]) -> Self:
        return cls({MAIN: schema}, lambda *inputs: {MAIN: apply(*inputs)})


def make_schema(columns: list[tuple[str, Type]]) -> Schema:
    schema = dict(columns)
    ensure(len(schema) == len(columns), "duplicate-column")
    return schema


def key_of(row: Row, names: Iterable[str]) -> tuple[Value, ...]:
    return tuple(row.values[name] for name in names)


def sort_rows(rows: Rows, descending: dict[str, bool]) -> Rows:
    """Sort stably by the given columns, with nulls last in both directions."""
    for name, reverse in reversed(descending.items()):
        known = [row for row in rows if row.values[name] is not None]
        nulls = [row for row in rows if row.values[name] is None]
        rows = sorted(known, key=lambda row: row.values[name], reverse=reverse) + nulls
    return rows


def cells_of(row: Row, schema: Schema) -> list[Cell]:
    return [kind.to_cell(row.values[name]) for name, kind in schema.items()]
