"""Tell that a file is unchanged without reading it, even if its writer wants to hide the change."""

import mmap
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

Seal = tuple[int, ...]


def seal_of(status: os.stat_result) -> Seal:
    """What any change to a file breaks. A program can set a file's mtime, and not its ctime."""
    place, times = (status.st_dev, status.st_ino), (status.st_ctime_ns, status.st_mtime_ns)
    return *place, *times, status.st_size, status.st_mode


class Moment(NamedTuple):
    """The time by one file system's own clock.

    It is not `notes_every_write` on tmpfs, where a write through a memory map changes no time.
    """

    device: int
    nanoseconds: int
    notes_every_write: bool

    @classmethod
    def now(cls, folder: Path) -> "Moment":
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"0")
            os.utime(file.fileno(), (0, 0))
            status = os.fstat(file.fileno())
            return cls(status.st_dev, status.st_ctime_ns, _notes_mapped_write(file.fileno()))

    def is_after(self, status: os.stat_result) -> bool:
        """Whether a file last changed before this. Two writes within one tick leave one seal."""
        return status.st_dev == self.device and status.st_ctime_ns < self.nanoseconds


def _notes_mapped_write(descriptor: int) -> bool:
    try:
        with mmap.mmap(descriptor, 1) as content:
            content[0] ^= 1
    except OSError:
        return False
    return os.fstat(descriptor).st_mtime_ns != 0
