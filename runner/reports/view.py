"""One result, ready for any format. Each form is built only when it is asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from runner.reports.document import Document

Json = Mapping[str, Any]
Rows = Callable[[Json], Iterable[Json]]


@dataclass(frozen=True)
class View:
    """A result as JSON `data`, as tidy `tables` picked from that data, and as a `document`.

    The first table is the default. A `page` is a longer document, with charts and evidence, which
    HTML shows in the short one's place.
    """

    data: Callable[[], Json]
    tables: Mapping[str, Rows]
    document: Callable[[], Document]
    page: Callable[[], Document] | None = None


def listed(name: str, *without: str) -> Rows:
    """The table of one list in the data, less some fields."""
    return lambda data: ({k: v for k, v in row.items() if k not in without} for row in data[name])
