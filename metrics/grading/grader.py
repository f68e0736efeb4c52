"""Grade a snapshot, and decide whose fault it is when the tests do not run to their end."""

import os
import threading
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from metrics.errors import BrokenTests, GraderError
from metrics.grading.results import GRADER_VERSION, Grade, HiddenTest, Instrument
from metrics.grading.scores import group_of
from metrics.grading.session import Bench, Session
from trajectories import Checkpoint, Trajectory
from workspaces.files import scratch_folder
from workspaces.processes import Limits
from workspaces.python.environments import Environment, Environments, InstallFailed, one_line
from workspaces.python.requirements import Requirements, declared_by
from workspaces.sandboxes import Job

PYTEST = ("pytest==9.2.0", "pytest-timeout==2.4.0")

_INTERNAL_ERROR, _USAGE_ERROR, _NO_TESTS = 3, 4, 5  # pytest's exit codes
# Without a network namespace each, two gradings could fight over a fixed port.
_HOST_NETWORK = threading.Lock()


@dataclass(frozen=True)
class Grader:
    trajectory: Trajectory
    environments: Environments
    limits: Limits

    def check(self, last: Checkpoint) -> None:
        """Raise BrokenTests unless pytest can collect the tests of each checkpoint up to `last`."""
        files = [step.test_file for step in self.trajectory.checkpoints[: last.number]]
        with scratch_folder() as nothing:
            bench = self._bench(last, nothing, self._bare_environment())
            self._require_inventory(bench.run(files, "--collect-only"), files)

    def unmet_needs(self, checkpoint: Checkpoint) -> str | None:
        """What the tests need and do not have, with the mend."""
        for name in checkpoint.data_files:
            if not (self.trajectory.folder / name).exists():
                return f"the tests need {name}: restore it to the trajectory's folder"
        if missing := self._missing_programs(checkpoint):
            return f"the tests need {', '.join(missing)}: install that, or add it with --tool"
        return None

    def _missing_programs(self, checkpoint: Checkpoint) -> list[str]:
        if not checkpoint.programs:
            return []
        script = 'for name; do command -v "$name" >/dev/null || echo "$name"; done'
        with scratch_folder() as nowhere:
            job = Job(["sh", "-c", script, "sh", *checkpoint.programs], nowhere)
            return self.environments.sandbox.run(job).stdout.decode().splitlines()

    def grade(self, checkpoint: Checkpoint, solution: Path, digest: str) -> tuple[Grade, bytes]:
        """The grade and pytest's output. `digest` stands for the solution's content in caches.

        Raises GraderError or WorkspaceError when the result would say nothing about the solution.
        """
        if need := self.unmet_needs(checkpoint):
            raise GraderError(need)
        started = time.monotonic()
        environment, install_output = self._solution_environment(solution, digest)
        bench = self._bench(checkpoint, solution, environment)
        with _HOST_NETWORK if self.environments.sandbox.isolation == "none" else nullcontext():
            sessions, tests = self._run_all(bench)
        grade = Grade(
            instrument=Instrument(
                grader=GRADER_VERSION,
                trajectory_digest=self.trajectory.digest,
                isolation=self.environments.sandbox.isolation,
                python=self.environments.interpreter.version,
                test_packages=tuple(bench.tests_environment.packages),
            ),
            tests=tuple(tests),
            solution_packages=tuple(environment.packages),
            install_output=install_output,
            causes=tuple(self._causes(solution, install_output, sessions, tests)),
            seconds=round(time.monotonic() - started, 3),
            load=round(os.getloadavg()[0] / (os.cpu_count() or 1), 2),
        )
        return grade, b"\n".join(session.outcome.stderr for session in sessions)

    def _bare_environment(self) -> Environment:
        return self.environments.provide(Requirements(), "solution")

    def _solution_environment(self, solution: Path, digest: str) -> tuple[Environment, str | None]:
        requirements = declared_by(solution, self.trajectory.entry_file, digest)
        try:
            return self.environments.provide(requirements, "solution"), None
        except InstallFailed as failure:
            return self._bare_environment(), failure.output

    def _bench(self, checkpoint: Checkpoint, solution: Path, environment: Environment) -> Bench:
        packages = tuple(sorted({*PYTEST, *self.trajectory.test_dependencies}))
        try:
            tests = self.environments.provide(Requirements(packages), "tests")
        except InstallFailed as failure:
            raise BrokenTests(
                f"{self.trajectory.folder}: test_dependencies cannot be installed "
                f"({one_line(failure.output)})"
            ) from failure
        return Bench(
            self.trajectory,
            checkpoint,
            solution,
            self.environments,
            tests,
            environment,
            self.limits,
        )

    def _run_all(self, bench: Bench) -> tuple[list[Session], list[HiddenTest]]:
        """A test that brings pytest down fails, and the others go on in a new process."""
        files = self.trajectory.test_files(bench.checkpoint)
        session = bench.run(files)
        if session.inventory.keys() - session.ended.keys() and not session.outcome.limit:
            # Something outside may have killed it. Only a second death is laid to the solution.
            session = bench.run(files)
        inventory = self._require_inventory(session, files)
        sessions, ended = [session], _settle(session, list(inventory))
        while pending := [test for test in inventory if test not in ended]:
            sessions.append(bench.run(files, settled=ended))
            ended |= _settle(sessions[-1], pending)
        current = bench.checkpoint.test_file
        return sessions, [
            HiddenTest(group=group_of(_file_of(test), markers, current), **ended[test])
            for test, markers in inventory.items()
        ]

    def _require_inventory(self, session: Session, files: Sequence[str]) -> dict[str, list[str]]:
        tests = self.trajectory.tests
        for file, message in session.uncollectable.items():
            raise BrokenTests(f"{tests / file}: pytest cannot collect this file ({message})")
        if session.outcome.exit_code == _USAGE_ERROR:
            raise BrokenTests(f"{tests}: pytest cannot start here ({_last_words(session)})")
        if not session.inventory and session.outcome.exit_code != _NO_TESTS:
            raise GraderError(f"pytest did not start ({_last_words(session)})")
        for file in sorted(set(files) - {_file_of(test) for test in session.inventory}):
            raise BrokenTests(f"{tests / file}: pytest finds no test in this file")
        return session.inventory

    def _causes(
        self,
        solution: Path,
        install_output: str | None,
        sessions: Sequence[Session],
        tests: Sequence[HiddenTest],
    ) -> list[str]:
        causes = []
        if not (solution / self.trajectory.entry_file).is_file():
            causes.append(f"there is no {self.trajectory.entry_file}")
        if install_output is not None:
            causes.append(f"its requirements cannot be installed: {one_line(install_output)}")
        if slow := sum(test.outcome == "timed_out" for test in tests):
            causes.append(f"{slow} of {len(tests)} tests timed out")
        limits = {session.outcome.limit for session in sessions if session.outcome.limit}
        causes += [f"the tests met the {limit} limit" for limit in sorted(limits)]
        if any(test not in session.ended for session in sessions for test in session.started):
            causes.append("a test brought pytest down")
        return causes


def _settle(session: Session, pending: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The results of a session, with a failure for the test that it did not get past."""
    unfinished = [test for test in pending if test not in session.ended]
    if unfinished and (not session.started or session.outcome.exit_code == _INTERNAL_ERROR):
        raise GraderError(f"pytest failed ({_last_words(session)})")
    results = {test: session.ended[test] for test in pending if test in session.ended}
    for test in unfinished[:1]:
        outcome = "timed_out" if session.outcome.limit == "silence" else "failed"
        results[test] = {"id": test, "outcome": outcome, "message": "pytest ended during this test"}
    return results


def _file_of(test: str) -> str:
    return test.partition("::")[0]


def _last_words(session: Session) -> str:
    lines = session.outcome.errors.splitlines()
    complaints = [line for line in lines if line.startswith(("E ", "ERROR")) or "error:" in line]
    last = (complaints or lines or [f"exit code {session.outcome.exit_code}"])[-1]
    return " ".join(last.removeprefix("E ").split())[:300]
