"""Send results to standard output or to a file."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console, RenderableType
from rich.text import Text

from runner.errors import RunError
from runner.reports.data import to_csv, to_json
from runner.reports.view import View


def emit(view: View, form: str, path: Path | None) -> None:
    if form == "table":
        show(view.text(), path)
    else:
        show(to_json(view.data()) if form == "json" else to_csv(view.rows(view.data())), path)


def show(content: str | Iterable[RenderableType], path: Path | None = None) -> None:
    """Write finished text as it is, and render anything else for its reader."""
    if path is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        _write(content, Console(highlight=False))
        return
    try:
        with path.open("w", encoding="utf-8") as file:
            _write(content, Console(file=file, width=100, color_system=None))
    except OSError as error:
        raise RunError(
            f"{path}: cannot write this ({error.strerror}). Choose another --output."
        ) from error


def remark(content: Iterable[RenderableType]) -> None:
    """For the person who is watching, and no part of the result."""
    _write(content, Console(stderr=True, highlight=False))


def _write(content: str | Iterable[RenderableType], console: Console) -> None:
    if isinstance(content, str):
        console.file.write(content)
        return
    for part in content:
        # A line is left for the terminal to wrap, so that a path in it can be copied whole.
        console.print(part, soft_wrap=isinstance(part, str | Text))
