"""Checked access to the objects of a pipeline file."""

import operator
from collections.abc import Callable, Collection
from typing import Any, Self

from sluicelib.faults import Invalid, ensure, reported_as
from sluicelib.tables import Row, Schema, make_schema

NULL_TESTS = {"null": operator.is_, "not-null": operator.is_not}
COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def expect(item: Any, kind: type) -> Any:
    ensure(type(item) is kind)
    return item


def one_of(item: Any, options: Collection[str], code: str = "bad-pipeline") -> str:
    ensure(expect(item, str) in options, code)
    return item


def column_in(item: Any, schema: Schema) -> str:
    return one_of(item, schema, "unknown-column")


def columns_in(items: list[Any], schema: Schema) -> Schema:
    return make_schema([(name, schema[column_in(name, schema)]) for name in items])


class Settings:
    """An object whose keys are taken one by one. Any that outlast its `with` block are unknown."""

    def __init__(self, item: Any) -> None:
        self._rest = dict(expect(item, dict))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        ensure(error or not self._rest)

    def take(self, key: str, kind: type, default: Any = None) -> Any:
        """The key is required unless it has a default."""
        return expect(self._rest.pop(key, default), kind)

    def filled(self, key: str, kind: type) -> Any:
        ensure(self._rest.get(key))
        return self.take(key, kind)

    def column(self, key: str, schema: Schema) -> str:
        return column_in(self.take(key, str), schema)

    def condition(self, schema: Schema) -> Callable[[Row], bool]:
        name = self.column("column", schema)
        test = self.take("test", str)
        if test in NULL_TESTS:
            return lambda row: NULL_TESTS[test](row[name], None)
        compare = COMPARISONS[one_of(test, COMPARISONS)]
        ensure("value" in self._rest)
        with reported_as("bad-type", Invalid):
            value = schema[name].from_json(self._rest.pop("value"))
        return lambda row: row[name] is not None and compare(row[name], value)
