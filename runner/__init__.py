"""The checkpoint loop, the run store, agents, reports and the command line.

Importing this package stays cheap, since `longwatch --help` does it.
"""

from runner.errors import RunError

__all__ = ["RunError"]
