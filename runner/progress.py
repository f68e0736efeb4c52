"""How a run tells its caller what is going on."""

from typing import Protocol


class Progress(Protocol):
    def warn(self, message: str) -> None: ...

    def expect(self, steps: int) -> None:
        """So many more checkpoints, or steps of an audit, are to be done."""

    def doing(self, subject: str, activity: str | None) -> None:
        """What a trial is busy with, or None once it has stopped."""

    def done(self, subject: str, result: str | None) -> None:
        """One of them is over. Without a result, it is only counted."""
