"""Where a command's result goes, and in which format."""

import io
import shlex
import sys
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import click

from runner.errors import RunError
from runner.reports.document import Block, Document, Text, command
from runner.reports.render.markdown import to_markdown
from runner.reports.render.tabular import to_csv, to_frame, to_json
from runner.reports.view import View

ANNOTATION_FORMS = ("sarif", "github", "gitlab")
# The key under which click's context keeps the words of the command line.
ARGUMENTS = "longwatch.arguments"
_FILE_WIDTH = 80


@dataclass(frozen=True)
class Output:
    """What the user asked to see. `table` chooses among a result's tidy tables."""

    form: str = "table"
    path: Path | None = None
    table: str | None = None
    details: bool = False

    def check(self) -> None:
        """Refuse what cannot be written, before any long work."""
        if self.table and self.form not in ("csv", "parquet"):
            raise RunError("--table chooses the rows of --format csv or parquet. Add one of those.")
        if self.form == "parquet" and not self.path:
            raise RunError("Parquet is no text. Name a file with --output.")
        if self.form == "parquet" and not find_spec("pyarrow"):
            raise RunError("Parquet needs an extra. In a clone: uv tool install '.[parquet]'")

    def emit(self, view: View, stored: Path | None = None) -> None:
        """Write a result. If it is `stored` in a folder, `report` can show it again."""
        if self.form == "table":
            document = view.document()
            more = self._for_more(stored) if view.page else []
            self.show(replace(document, next=document.next or more))
        elif self.form == "md":
            self.write(to_markdown(view.document()))
        elif self.form == "html":
            from runner.reports.render.html import to_html

            self.write(to_html((view.page or view.document)()))
        elif self.form in ANNOTATION_FORMS and view.annotations:
            from runner.reports.render.annotations import RENDERERS

            self.write(RENDERERS[self.form](view.annotations()))
        else:
            self.write(self._data(view))

    def show(self, document: Document) -> None:
        """Write a document as a terminal's text."""
        from runner.reports.render.terminal import Terminal, print_document

        if self.path:
            page = io.StringIO()
            console = Terminal(file=page, width=_FILE_WIDTH, color_system=None)
            print_document(document, console, details=self.details)
            self.write(page.getvalue())
            return
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        print_document(document, Terminal(highlight=False), details=self.details)

    def write(self, content: str | bytes) -> None:
        """Write finished content as it is."""
        data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
        if not self.path:
            sys.stdout.flush()
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
            return
        try:
            self.path.write_bytes(data)
        except OSError as error:
            raise RunError(
                f"{self.path}: cannot write this ({error.strerror}). Choose another --output."
            ) from error

    def _for_more(self, stored: Path | None) -> list[Block]:
        """The command that writes the same result as a page."""
        words = ["report", str(stored)] if stored else click.get_current_context().meta[ARGUMENTS]
        # What is to be passed on must not name the reader's folders.
        if self.path or "--share" in words:
            return []
        line = shlex.join(["longwatch", *words, "--format", "html", "--output", f"{words[0]}.html"])
        hint = "" if self.details else ", or use --details for more here"
        return [Text(f"Next, write the page with charts and evidence{hint}:"), command(line)]

    def _data(self, view: View) -> str | bytes:
        if self.form == "json":
            return to_json(view.data())
        if (name := self.table or next(iter(view.tables))) not in view.tables:
            raise RunError(f"--table {name}: choose from {', '.join(view.tables)}.")
        rows = view.tables[name](view.data())
        return to_csv(rows) if self.form == "csv" else to_frame(rows).to_parquet(index=False)


def show(*blocks: Block) -> None:
    """Print the result of a command that has no --format."""
    Output().show(Document(blocks))
