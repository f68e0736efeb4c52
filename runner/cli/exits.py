"""Exit codes, and the one place where errors become messages."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from runner.errors import RunError

BAD_INPUT, NOT_MEASURED, INTERRUPTED = 2, 3, 130


def finish(*, complete: bool) -> NoReturn:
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
        _stop("Stopped. A run resumes when you repeat its command.", INTERRUPTED)
    except BrokenPipeError:
        raise
    except Exception as error:
        from metrics import MeasureError
        from trajectories import TrajectoryError
        from workspaces import WorkspaceError

        if isinstance(error, RunError | TrajectoryError | MeasureError):
            _stop(f"Error: {error}", BAD_INPUT)
        if isinstance(error, WorkspaceError | OSError):
            _stop(f"Error: {error}", NOT_MEASURED)
        raise


def _stop(message: str, code: int) -> NoReturn:
    click.echo(message, err=True)
    sys.exit(code)
