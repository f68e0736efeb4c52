"""The error for bad input."""

import shutil


class RunError(Exception):
    """Bad input, found before anything was changed. The message says how to fix it."""


def require_git() -> None:
    """Refuse to begin work that would stop half-way for want of git."""
    if shutil.which("git") is None:
        raise RunError("git is not installed. Install it: apt install git.")


def is_bad_input(error: Exception) -> bool:
    """Whether this is a RunError, or what a lower package raises in its place."""
    from metrics import MeasureError
    from sabotage.errors import AuditError
    from trajectories import TrajectoryError

    return isinstance(error, RunError | TrajectoryError | MeasureError | AuditError)
