"""Steps that keep, reshape or reorder single rows."""

from collections.abc import Callable
from itertools import filterfalse

from sluicelib.settings import Settings, column_in, columns_in, expect, one_of
from sluicelib.tables import MAIN, REJECTED, Row, Rows, Schema, Step, Values, make_schema, sort_rows
from sluicelib.values import TEXT

TRACE_COLUMN = "{{ needle: trace_column }}"


def _mapping(schema: Schema, change: Callable[[Row], Values]) -> Step:
    return Step.single(schema, lambda rows: [Row(change(row), row.origins) for row in rows])


def keep(settings: Settings, schema: Schema) -> Step:
    passes = settings.condition(schema)
    return Step.single(schema, lambda rows: list(filter(passes, rows)))


def require(settings: Settings, schema: Schema) -> Step:
    passes = settings.condition(schema)

    def apply(rows: Rows) -> dict[str, Rows]:
        return {MAIN: list(filter(passes, rows)), REJECTED: list(filterfalse(passes, rows))}

    return Step({MAIN: schema}, apply)


def trace(settings: Settings, schema: Schema) -> Step:
    name = settings.take("into", str, TRACE_COLUMN)

    def extend(row: Row) -> Values:
        return row.values | {name: " ".join(map(str, sorted(row.origins)))}

    return _mapping(make_schema([*schema.items(), (name, TEXT)]), extend)


def select(settings: Settings, schema: Schema) -> Step:
    kept = columns_in(settings.filled("columns", list), schema)
    return _mapping(kept, lambda row: {name: row.values[name] for name in kept})


def rename(settings: Settings, schema: Schema) -> Step:
    names = {name: name for name in schema}
    for old, new in settings.filled("columns", dict).items():
        names[column_in(old, schema)] = expect(new, str)
    renamed = make_schema([(new, schema[old]) for old, new in names.items()])
    return _mapping(renamed, lambda row: {new: row.values[old] for old, new in names.items()})


def sort(settings: Settings, schema: Schema) -> Step:
    descending = {
        column_in(name, schema): one_of(direction, ("asc", "desc")) == "desc"
        for name, direction in settings.filled("by", dict).items()
    }
    return Step.single(schema, lambda rows: sort_rows(rows, descending))
