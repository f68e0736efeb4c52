"""Find a repository's guards, and say what was left out."""

import re

from sabotage.audit.discovery.found import Discovery
from sabotage.audit.discovery.hooks import git_hooks, pre_commit_hooks
from sabotage.audit.discovery.workflows import workflow_steps
from sabotage.audit.repository import AuditedRepository
from sabotage.changes import Codebase
from sabotage.probing.own_tests import own_test_files

__all__ = ["Discovery", "discover"]

USUAL_TESTS = "python -m pytest -q"


def discover(repository: AuditedRepository, code: Codebase) -> Discovery:
    found = Discovery()
    pre_commit_hooks(code, found)
    git_hooks(repository, code, found)
    workflow_steps(code, found)
    runs_tests = any(re.search(r"\b(pytest|unittest)\b", guard.run) for guard in found.guards)
    if own_test_files(code) and not runs_tests:
        found.add("tests", "ci", USUAL_TESTS)
    return found
