"""Runs, plans and audits, their reports, and the `longwatch` command.

Importing this package stays cheap, since `longwatch --help` does it.
"""

from runner.agents.errors import AgentUnavailable
from runner.agents.public import Agent, Turn
from runner.api import audit, compare, history, mine, read_tables, report, run
from runner.errors import RunError

__all__ = [
    "Agent",
    "AgentUnavailable",
    "RunError",
    "Turn",
    "audit",
    "compare",
    "history",
    "mine",
    "read_tables",
    "report",
    "run",
]
