"""Errors of the runner."""


class RunError(Exception):
    """Bad input, found before anything was changed. The message names the mend."""


class AgentUnavailable(Exception):
    """The agent could not take its turn, through no fault that a score should show."""
