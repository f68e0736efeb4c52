"""How a run tells its caller what is going on."""

import logging
from contextvars import ContextVar
from typing import Protocol

_LOG = logging.getLogger("longwatch")


class Progress(Protocol):
    """A listener to the work in hand. Trials call it from their own threads."""

    def warn(self, message: str) -> None: ...

    def note(self, message: str) -> None:
        """Say something that is neither a warning nor a result."""

    def expect(self, steps: int) -> None:
        """Add so many checkpoints, or steps of an audit, to those that are to be done."""

    def doing(self, subject: str, activity: str | None) -> None:
        """Say what a trial is busy with, or None once it has stopped."""

    def done(self, subject: str, result: str | None) -> None:
        """Count one step as over, and show its result if it has one."""


class LoggedProgress:
    """Progress for a Python program: warnings and results go to the logger `longwatch`."""

    def warn(self, message: str) -> None:
        _LOG.warning("%s", message)

    def note(self, message: str) -> None:
        _LOG.info("%s", message)

    def expect(self, steps: int) -> None:
        _LOG.debug("%d more steps to do", steps)

    def doing(self, subject: str, activity: str | None) -> None:
        _LOG.debug("%s, %s", subject, activity or "stopped")

    def done(self, subject: str, result: str | None) -> None:
        _LOG.log(logging.INFO if result else logging.DEBUG, "%s, %s", subject, result or "done")


# The command sets its live display here, so that the API's functions need no argument for it.
LISTENER: ContextVar[Progress] = ContextVar("listener")


def current_progress() -> Progress:
    return LISTENER.get(LoggedProgress())
