"""One result, ready for any format. Each form is built only when it is asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rich.console import RenderableType

Json = Mapping[str, Any]
Rows = Callable[[Json], Iterable[Json]]


@dataclass(frozen=True)
class View:
    """Each of the `tables` picks tidy rows from the `data`. The first is the default."""

    data: Callable[[], Json]
    tables: Mapping[str, Rows]
    text: Callable[[], Iterable[RenderableType]]
    html: Callable[[], str] | None = None


def listed(name: str, *without: str) -> Rows:
    return lambda data: ({k: v for k, v in row.items() if k not in without} for row in data[name])
