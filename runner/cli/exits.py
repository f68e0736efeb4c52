"""Exit codes, and the one place where errors become messages."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from runner.errors import RunError

BAR_MISSED, BAD_INPUT, NOT_MEASURED, INTERRUPTED = 1, 2, 3, 130


def finish(*, complete: bool, missed_a_bar: bool = False) -> NoReturn:
    if missed_a_bar:
        sys.exit(BAR_MISSED)
    sys.exit(0 if complete else NOT_MEASURED)


def require_git() -> None:
    """Call this before importing GitPython, which raises a long error without the program."""
    if shutil.which("git") is None:
        raise RunError("git is not installed. Install it: apt install git.")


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
        from metrics import MeasureError
        from sabotage.errors import AuditError
        from trajectories import TrajectoryError
        from workspaces import WorkspaceError

        if isinstance(error, RunError | TrajectoryError | MeasureError | AuditError):
            _stop(f"Error: {error}", BAD_INPUT)
        if isinstance(error, WorkspaceError | OSError):
            _stop(f"Error: {error}", NOT_MEASURED)
        raise


def _stop(message: str, code: int) -> NoReturn:
    # A message can quote what an agent or a repository wrote.
    inert = (c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in message)
    click.echo("".join(inert), err=True)
    sys.exit(code)
