"""What a sandbox is asked to show."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Mount:
    """A file or folder of the host, and where a sandbox that can move it should show it."""

    source: Path
    target: str
    writable: bool = False

    @classmethod
    def in_place(cls, source: Path) -> "Mount":
        return cls(source, str(source))
