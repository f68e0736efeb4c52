"""Read a file, or say that it cannot be read."""

from pathlib import Path

from tarifflib.faults import Fault, Place


def read_text(path: str, blame: Place) -> str:
    try:
        return Path(path).read_text(encoding="utf-8")
    except (OSError, UnicodeError):
        raise Fault(blame, "unreadable") from None
