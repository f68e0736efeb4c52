"""Get a result for every test, even where one of them brings pytest down."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from metrics.errors import BrokenTests, GraderError
from metrics.grading.session import PytestSetup
from workspaces.runtimes.protocol import file_of, last_words
from workspaces.runtimes.python.recording import Session
from workspaces.sandboxes import Sandbox

_INTERNAL_ERROR, _USAGE_ERROR, _NO_TESTS = 3, 4, 5  # pytest's exit codes
_HOST_NETWORK = threading.Lock()


@dataclass(frozen=True)
class Completed:
    """The result of every test.

    `inventory` maps each test's id to its markers, and `ended` to what the recorder said.
    """

    sessions: list[Session]
    inventory: dict[str, list[str]]
    ended: dict[str, dict[str, Any]]

    @property
    def collected(self) -> list[str]:
        """The ids of all tests, even those that were not asked for."""
        return self.sessions[0].collected


def own_ports(sandbox: Sandbox) -> AbstractContextManager[object]:
    """A guard around a test run that must be the only one.

    Without a network namespace each, two test runs could fight over a fixed port.
    """
    return _HOST_NETWORK if sandbox.isolation == "none" else nullcontext()


def run_to_end(pytest_setup: PytestSetup, files: Sequence[str]) -> Completed:
    """Run tests until each has a result.

    A test that brings pytest down fails, and the others go on in a new process.
    """
    with own_ports(pytest_setup.environments.sandbox):
        session = pytest_setup.run(files)
        if session.inventory.keys() - session.ended.keys() and not session.outcome.limit:
            # Something outside may have killed it. Only a second death is laid to the solution.
            session = pytest_setup.run(files)
        for problem in broken_tests(session, pytest_setup.trajectory.tests, files):
            raise BrokenTests(problem)
        inventory = session.inventory
        sessions, ended = [session], _settle(session, list(inventory))
        while pending := [test for test in inventory if test not in ended]:
            sessions.append(pytest_setup.run(files, settled=ended))
            ended |= _settle(sessions[-1], pending)
    return Completed(sessions, inventory, ended)


def broken_tests(session: Session, tests: Path, files: Sequence[str]) -> Iterator[str]:
    for file, message in session.uncollectable.items():
        yield f"{tests / file}: pytest cannot collect this file ({message})"
    if session.uncollectable:
        return
    if session.outcome.exit_code == _USAGE_ERROR:
        yield f"{tests}: pytest cannot start here ({last_words(session.outcome)})"
    elif not session.collected and session.outcome.exit_code != _NO_TESTS:
        raise GraderError(f"pytest did not start ({last_words(session.outcome)})")
    else:
        for file in sorted(set(files) - {file_of(test) for test in session.collected}):
            yield f"{tests / file}: pytest finds no test in this file"


def _settle(session: Session, pending: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The results of a session, with a failure for the test that it did not get past."""
    unfinished = [test for test in pending if test not in session.ended]
    if unfinished and (not session.started or session.outcome.exit_code == _INTERNAL_ERROR):
        raise GraderError(f"pytest failed ({last_words(session.outcome)})")
    results = {test: session.ended[test] for test in pending if test in session.ended}
    for test in unfinished[:1]:
        outcome = "timed_out" if session.outcome.limit == "silence" else "failed"
        results[test] = {"id": test, "outcome": outcome, "message": "pytest ended during this test"}
    return results
