"""Reports and measurements for other programs: JSON and CSV."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, indent=2) + "\n"


def to_csv(records: Iterable[Mapping[str, Any]]) -> str:
    """Nested fields become columns, a list becomes its length, and None an empty cell."""
    import pandas  # Takes longer to import than most reports take to build.

    flat = [_flatten(record) for record in records]
    # As objects, so that a column of counts with a gap does not turn into floats.
    return pandas.DataFrame(flat, dtype=object).to_csv(index=False, lineterminator="\n")


def _flatten(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, Mapping):
            cells |= _flatten(value, f"{prefix}{name}_")
        else:
            cells[prefix + name] = _cell(value)
    return cells


def _cell(value: object) -> object:
    if isinstance(value, list | tuple):
        return len(value)
    # A spreadsheet would run such text as a formula.
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
