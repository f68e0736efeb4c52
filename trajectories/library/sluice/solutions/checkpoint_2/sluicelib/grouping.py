"""Aggregating over groups of rows."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import groupby
from operator import itemgetter, mul

from sluicelib.faults import ensure
from sluicelib.settings import Settings, columns_in, one_of
from sluicelib.tables import Row, Rows, Schema, Step, key_of, make_schema, sort_rows
from sluicelib.values import DECIMALS, INT, Type, Value

MEAN_SCALE = int("{{ needle: mean_scale }}")
COUNTS = {"count": len, "distinct": lambda values: len(set(values))}
REDUCERS = {"sum": sum, "min": min, "max": max, "first": itemgetter(0), "last": itemgetter(-1)}


def _mean(scale: int, values: tuple[Fraction, ...], weights: tuple[Fraction, ...] = ()) -> Value:
    weights = weights or (1,) * len(values)
    total = sum(weights)
    return round(Fraction(sum(map(mul, values, weights)), total), scale) if total else None


def _where(settings: Settings, schema: Schema) -> Callable[[Row], bool]:
    if "where" not in settings:
        return lambda _: True
    with Settings(settings.take("where", dict)) as where:
        return where.condition(schema)


class Aggregate:
    def __init__(self, item: object, schema: Schema) -> None:
        with Settings(item) as settings:
            self._name = one_of(settings.take("fn", str), [*COUNTS, *REDUCERS, "mean"])
            whole_rows = self._name == "count" and "column" not in settings
            self._columns = [] if whole_rows else [settings.column("column", schema)]
            self._where = _where(settings, schema)
            self._choose_function(settings, schema)
        numeric = all(schema[name].scale is not None for name in self._columns)
        ensure(numeric or self._name not in ("sum", "mean"), "bad-type")

    def _choose_function(self, settings: Settings, schema: Schema) -> None:
        if self._name in COUNTS:
            self.kind, self._function = INT, COUNTS[self._name]
        elif self._name in REDUCERS:
            self.kind, self._function = schema[self._columns[0]], REDUCERS[self._name]
        else:
            scale = settings.take("scale", int, MEAN_SCALE)
            ensure(scale in DECIMALS)
            self.kind, self._function = DECIMALS[scale], partial(_mean, scale)
            if "weight" in settings:
                self._columns.append(settings.column("weight", schema))

    def over(self, rows: Rows) -> Value:
        chosen = (key_of(row, self._columns) for row in filter(self._where, rows))
        known = [values for values in chosen if None not in values]
        if self._name in COUNTS:
            return self._function(known)
        return self._function(*zip(*known, strict=True)) if known else None


class Grouping:
    """The `by` and `aggregates` of a step."""

    def __init__(self, settings: Settings, schema: Schema) -> None:
        self.by = columns_in(settings.take("by", list, []), schema)
        items = settings.filled("aggregates", dict)
        self._aggregates = {name: Aggregate(item, schema) for name, item in items.items()}

    def schema_after(self, *leading: tuple[str, Type]) -> Schema:
        added = [(name, aggregate.kind) for name, aggregate in self._aggregates.items()]
        return make_schema([*leading, *added])

    def summarise(self, labels: Row, rows: Rows) -> Row:
        results = {name: aggregate.over(rows) for name, aggregate in self._aggregates.items()}
        return labels | results


def group(settings: Settings, schema: Schema) -> Step:
    grouping = Grouping(settings, schema)
    rollup = settings.take("rollup", bool, False)
    by = list(grouping.by)

    def descend(rows: Rows, labels: Row) -> Iterator[Row]:
        """Summarise rows that agree on the leading columns in `labels`."""
        deepest = len(labels) == len(by)
        if not deepest:
            name = by[len(labels)]
            ordered = sort_rows(rows, {name: False})
            for value, part in groupby(ordered, lambda row: row[name]):
                yield from descend(list(part), labels | {name: value})
        if deepest or rollup:
            yield grouping.summarise(dict.fromkeys(by) | labels, rows)

    grouped = grouping.schema_after(*grouping.by.items())
    return Step(grouped, lambda rows: list(descend(rows, {})))
