"""One result, ready for any format. Each form is built only when it is asked for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from runner.reports.document import Document

Json = Mapping[str, Any]
Rows = Callable[[Json], Iterable[Json]]
Level = Literal["error", "warning", "note"]


class Annotation(NamedTuple):
    """A remark on some lines. Its `subject` tells it from others of its rule in the file."""

    rule: str
    level: Level
    message: str
    path: str
    line: int
    last_line: int
    subject: str
    waiver: str | None = None


class Annotations(NamedTuple):
    """Remarks for a code host. `rules` says what each rule means, and `notes` are on no file."""

    rules: Mapping[str, str]
    places: Sequence[Annotation]
    notes: Sequence[tuple[Level, str]]
    is_complete: bool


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
    annotations: Callable[[], Annotations] | None = None


def listed(name: str, *without: str) -> Rows:
    """The table of one list in the data, less some fields."""
    return lambda data: ({k: v for k, v in row.items() if k not in without} for row in data[name])
