"""Reports and measurements for other programs: JSON, and tidy tables."""

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from runner.reports.render.escaping import visible

if TYPE_CHECKING:
    import pandas

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_json(content: object) -> str:
    return json.dumps(content, indent=2) + "\n"


def to_frame(records: Iterable[Mapping[str, Any]]) -> "pandas.DataFrame":
    """Rows as a data frame.

    Its types allow for what is not known, so a count with a gap stays a count.
    """
    import pandas  # Takes longer to import than most reports take to build.

    flat = [_flatten(record) for record in records]
    names = dict.fromkeys(name for record in flat for name in record)
    return pandas.DataFrame({name: pandas.array([row.get(name) for row in flat]) for name in names})


def to_csv(records: Iterable[Mapping[str, Any]]) -> str:
    import pandas

    flat = [{name: _harmless(cell) for name, cell in _flatten(each).items()} for each in records]
    # As objects, so that a column of counts with a gap does not turn into floats.
    return pandas.DataFrame(flat, dtype=object).to_csv(index=False, lineterminator="\n")


def _flatten(record: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """A record as one flat row. Nested fields become columns, and a list becomes its length."""
    cells: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, Mapping):
            cells |= _flatten(value, f"{prefix}{name}_")
        else:
            cells[prefix + name] = len(value) if isinstance(value, list | tuple) else value
    return cells


def _harmless(cell: object) -> object:
    """A cell that is safe to open.

    A spreadsheet would run some text as a formula, and a terminal would obey an escape.
    """
    if not isinstance(cell, str):
        return cell
    text = visible(cell, keep="\t\n")
    return (
        f"'{text}"
        if cell.startswith(_FORMULA_STARTS) or text.lstrip()[:1] in tuple("=+@")
        else text
    )
