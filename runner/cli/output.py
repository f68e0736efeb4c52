"""Send results to standard output or to a file."""

import io
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from rich.console import Console, RenderableType
from rich.text import Text

from runner.errors import RunError
from runner.reports.data import to_csv, to_frame, to_json
from runner.reports.view import View

_FILE_WIDTH, _WIDEST_PROSE = 80, 100


@dataclass(frozen=True)
class Output:
    """What the user asked to see. `table` chooses among a result's tidy tables."""

    form: str = "table"
    path: Path | None = None
    table: str | None = None

    def check(self) -> None:
        """Before any long work."""
        if self.table and self.form not in ("csv", "parquet"):
            raise RunError("--table chooses the rows of --format csv or parquet. Add one of those.")
        if self.form == "parquet" and not self.path:
            raise RunError("Parquet is no text. Name a file with --output.")
        if self.form == "parquet" and not find_spec("pyarrow"):
            raise RunError("Parquet needs an extra. In a clone: uv tool install '.[parquet]'")

    def emit(self, view: View) -> None:
        if self.form == "table":
            show(view.text(), self.path)
        elif self.form == "md":
            from runner.reports.markdown import to_markdown

            show(to_markdown(view.text()), self.path)
        elif self.form == "html":
            from runner.reports.html.page import plain_page

            show(view.html() if view.html else plain_page(view.text()).render(), self.path)
        else:
            show(self._data(view), self.path)

    def _data(self, view: View) -> str | bytes:
        if self.form == "json":
            return to_json(view.data())
        if (name := self.table or next(iter(view.tables))) not in view.tables:
            raise RunError(f"--table {name}: choose from {', '.join(view.tables)}.")
        rows = view.tables[name](view.data())
        return to_csv(rows) if self.form == "csv" else to_frame(rows).to_parquet(index=False)


def show(content: str | bytes | Iterable[RenderableType], path: Path | None = None) -> None:
    """Write finished text as it is, and render anything else for its reader."""
    if path is not None:
        _save(content, path)
    elif isinstance(content, str | bytes):
        sys.stdout.flush()
        sys.stdout.buffer.write(_encoded(content))
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        _render(content, Console(highlight=False))


def remark(content: Iterable[RenderableType]) -> None:
    """For the person who is watching, and no part of the result."""
    _render(content, Console(stderr=True, highlight=False))


def _save(content: str | bytes | Iterable[RenderableType], path: Path) -> None:
    if not isinstance(content, str | bytes):
        page = io.StringIO()
        _render(content, Console(file=page, width=_FILE_WIDTH, color_system=None))
        content = page.getvalue()
    try:
        path.write_bytes(_encoded(content))
    except OSError as error:
        raise RunError(
            f"{path}: cannot write this ({error.strerror}). Choose another --output."
        ) from error


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


def _render(content: Iterable[RenderableType], console: Console) -> None:
    for part in content:
        if isinstance(part, str | Text):
            line = Text(part) if isinstance(part, str) else part
            console.print(_wrapped(line, min(console.width, _WIDEST_PROSE)), soft_wrap=True)
        else:
            console.print(part)


def _wrapped(line: Text, width: int) -> Text:
    """Only at spaces, so that a path can be copied whole. A command to copy is never wrapped."""
    if len(line) <= width or line.no_wrap:
        return line
    hanging = "  " if line.plain.startswith(("- ", "  ")) else ""
    lines = textwrap.wrap(
        line.plain, width, subsequent_indent=hanging, break_long_words=False, break_on_hyphens=False
    )
    return Text("\n".join(lines), line.style)
