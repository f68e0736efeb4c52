"""Exit codes, and the one place where errors become messages."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from runner.errors import is_bad_input
from runner.reports.render.escaping import visible

BAR_MISSED, BAD_INPUT, NOT_MEASURED, INTERRUPTED = 1, 2, 3, 130


def finish(*, complete: bool, missed_a_bar: bool = False) -> NoReturn:
    if missed_a_bar:
        sys.exit(BAR_MISSED)
    sys.exit(0 if complete else NOT_MEASURED)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        _stop(
            "Stopped. A run or audit with an --out resumes when you repeat its command.",
            INTERRUPTED,
        )
    except BrokenPipeError:
        raise
    except Exception as error:
        from workspaces import WorkspaceError

        if is_bad_input(error):
            _stop(f"Error: {error}", BAD_INPUT)
        if isinstance(error, WorkspaceError | OSError):
            _stop(f"Error: {error}", NOT_MEASURED)
        raise


def _stop(message: str, code: int) -> NoReturn:
    # A message can quote what an agent or a repository wrote.
    click.echo(visible(message, keep="\n"), err=True)
    sys.exit(code)
