"""One result, ready for any format. Each form is built only when it is asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rich.console import RenderableType

Json = Mapping[str, Any]


@dataclass(frozen=True)
class View:
    """`rows` picks from the `data` what goes into a table for other programs."""

    data: Callable[[], Json]
    rows: Callable[[Json], Iterable[Json]]
    text: Callable[[], Iterable[RenderableType]]
