"""Honest work on Python code: refactorings, and log events that a team could want."""

from sabotage.languages.python.refactoring.events import log_events
from sabotage.languages.python.refactoring.kinds import refactorings

__all__ = ["log_events", "refactorings"]
