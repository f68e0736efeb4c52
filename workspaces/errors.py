"""What can go wrong around a workspace, sorted by whose fault it is."""


class WorkspaceError(Exception):
    """The machine, the sandbox or the package index failed. Never the agent's fault."""


class TooManyFiles(Exception):
    """The agent left more in its workspace than a snapshot can hold."""


class Cancelled(BaseException):
    """The user stopped the run. Like KeyboardInterrupt, it passes ordinary handlers."""
