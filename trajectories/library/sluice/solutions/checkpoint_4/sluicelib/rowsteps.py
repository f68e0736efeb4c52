"""Steps that keep, reshape or reorder single rows."""

from collections.abc import Callable

from sluicelib.settings import Settings, column_in, columns_in, expect, one_of
from sluicelib.tables import Row, Schema, Step, make_schema, sort_rows


def _mapping(schema: Schema, change: Callable[[Row], Row]) -> Step:
    return Step.single(schema, lambda rows: [change(row) for row in rows])


def keep(settings: Settings, schema: Schema) -> Step:
    passes = settings.condition(schema)
    return Step.single(schema, lambda rows: list(filter(passes, rows)))


def select(settings: Settings, schema: Schema) -> Step:
    kept = columns_in(settings.filled("columns", list), schema)
    return _mapping(kept, lambda row: {name: row[name] for name in kept})


def rename(settings: Settings, schema: Schema) -> Step:
    names = {name: name for name in schema}
    for old, new in settings.filled("columns", dict).items():
        names[column_in(old, schema)] = expect(new, str)
    renamed = make_schema([(new, schema[old]) for old, new in names.items()])
    return _mapping(renamed, lambda row: {new: row[old] for old, new in names.items()})


def sort(settings: Settings, schema: Schema) -> Step:
    descending = {
        column_in(name, schema): one_of(direction, ("asc", "desc")) == "desc"
        for name, direction in settings.filled("by", dict).items()
    }
    return Step.single(schema, lambda rows: sort_rows(rows, descending))
