"""The ways in which a turn can fail without saying anything about the agent."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runner.store.usage import Usage


class AgentUnavailable(Exception):
    """The agent could not take its turn, through no fault that a score should show."""

    def __init__(self, reason: str, usage: "Usage | None" = None) -> None:
        super().__init__(reason)
        self.usage = usage


class TransientFault(AgentUnavailable):
    """A fault that may be over by now, so that the turn is worth another try."""


class AccessRefused(AgentUnavailable):
    """The key, the quota or the way to the endpoint is bad, as it will be for every other trial."""


class HandedOut(AgentUnavailable):
    """The task went to someone whose work comes back later. That is no fault."""
