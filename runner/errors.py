"""Errors of the runner."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runner.endpoints.usage import Usage


class RunError(Exception):
    """Bad input, found before anything was changed. The message names the mend."""


class AgentUnavailable(Exception):
    """The agent could not take its turn, through no fault that a score should show."""

    def __init__(self, reason: str, usage: "Usage | None" = None) -> None:
        super().__init__(reason)
        self.usage = usage


class TransientFault(AgentUnavailable):
    """The agent gave up on a fault that may be over. Its turn is worth another try."""


class KeyRejected(AgentUnavailable):
    """The endpoint refused the key, as it will for every other trial."""
