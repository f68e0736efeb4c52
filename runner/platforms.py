"""Which commands this platform can run."""

import sys

from runner.errors import RunError

# These run other people's code under limits, or lock a run's folder, which takes a Unix.
NEED_UNIX = ("demo", "run", "regrade", "submit", "audit", "mine", "check", "import", "doctor")


def require_platform(command: str | None) -> None:
    """Raise RunError if a command cannot work here, before it imports what is not here."""
    if sys.platform == "win32" and command in NEED_UNIX:
        raise RunError(
            f"`longwatch {command}` needs Linux or macOS. On Windows, run it in WSL 2. "
            "`measure`, `history` and `gate` work here."
        )
