"""Steps with several inputs."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from sluicelib.faults import ensure
from sluicelib.settings import Settings, column_in, one_of
from sluicelib.tables import Row, Rows, Schema, Step, key_of, make_schema
from sluicelib.values import common_type

CLASH_SUFFIX = "_{{ needle: clash_suffix }}"


def union(_: Settings, first: Schema, *others: Schema) -> Step:
    ensure(all(other.keys() == first.keys() for other in others), "unknown-column")
    schema = first
    for other in others:
        schema = {name: common_type(kind, other[name]) for name, kind in schema.items()}
    return Step(schema, lambda *inputs: list(chain(*inputs)))


def _match(left: Rows, right: Rows, on: dict[str, str]) -> Iterator[tuple[Row, Rows]]:
    """Each left row, with its partners."""
    index = defaultdict(list)
    for row in right:
        index[key_of(row, on.values())].append(row)
    for row in left:
        key = key_of(row, on)
        yield row, [] if None in key else index[key]


def _added_names(left: Schema, right: Schema, on: dict[str, str]) -> dict[str, str]:
    kept = [name for name in right if name not in on.values()]
    return {name: name + CLASH_SUFFIX if name in left else name for name in kept}


def join(settings: Settings, left: Schema, right: Schema) -> Step:
    outer = one_of(settings.take("kind", str, "inner"), ("inner", "left")) == "left"
    stand_ins = [dict.fromkeys(right)] if outer else []
    on = settings.filled("on", dict)
    for name, partner in on.items():
        common_type(left[column_in(name, left)], right[column_in(partner, right)])
    names = _added_names(left, right, on)
    schema = make_schema([*left.items(), *((new, right[old]) for old, new in names.items())])

    def combine(lefts: Rows, rights: Rows) -> Iterator[Row]:
        for row, partners in _match(lefts, rights, on):
            for partner in partners or stand_ins:
                added = {new: partner[old] for old, new in names.items()}
                yield row | added

    return Step(schema, lambda *inputs: list(combine(*inputs)))
