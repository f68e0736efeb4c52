"""Exit codes, and the one place where errors become messages."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from runner.errors import is_bad_input
from runner.reports.render.escaping import visible

BAR_MISSED, BAD_INPUT, NOT_MEASURED, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141


def finish(*, complete: bool, missed_a_bar: bool = False) -> NoReturn:
    if missed_a_bar:
        sys.exit(BAR_MISSED)
    sys.exit(0 if complete else NOT_MEASURED)


@contextmanager
def explained() -> Iterator[None]:
    """Turn whatever is raised into a message and an exit code, and never that of a missed bar."""
    try:
        yield
    except (click.ClickException, click.exceptions.Exit, SystemExit):
        raise
    except BrokenPipeError:
        # Python flushes the stream once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(PIPE_CLOSED)
    except BaseException as error:
        _stop(*_explanation(error))


def _explanation(error: BaseException) -> tuple[str, int]:
    from workspaces.errors import Cancelled, WorkspaceError

    if isinstance(error, KeyboardInterrupt | Cancelled | click.Abort):
        said = "Stopped. A run, audit or mining with an --out resumes when you repeat its command."
        return said, INTERRUPTED
    if isinstance(error, Exception) and is_bad_input(error):
        return f"Error: {error}", BAD_INPUT
    if isinstance(error, WorkspaceError | OSError):
        return f"Error: {error}", NOT_MEASURED
    trace = "".join(traceback.format_exception(error))
    return f"{trace}Error: this is a fault in Longwatch. What was stored is kept.", NOT_MEASURED


def _stop(message: str, code: int) -> NoReturn:
    # A message can quote what an agent or a repository wrote.
    click.echo(visible(message, keep="\n"), err=True)
    sys.exit(code)
