"""Grade a snapshot, and decide whose fault it is when the tests do not run to their end."""

import os
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from metrics.errors import BrokenTests, GraderError
from metrics.grading.completion import Completed, broken_tests, run_to_end
from metrics.grading.executed import HOOK, LOG, executed_files
from metrics.grading.results import GRADER_VERSION, Grade, HiddenTest, Instrument
from metrics.grading.scores import group_of
from metrics.grading.session import PytestOverrides, PytestSetup
from metrics.grading.shares import run_in_shares
from trajectories import Checkpoint, Trajectory
from trajectories.model import names_test
from workspaces.files import scratch_folder
from workspaces.processes import Limits, Outcome
from workspaces.runtimes.cache import InstallFailed, one_line
from workspaces.runtimes.protocol import Host, file_of
from workspaces.runtimes.python.environments import Environment, Environments
from workspaces.runtimes.python.recording import Session
from workspaces.runtimes.python.requirements import Requirements, declared_by
from workspaces.runtimes.registry import RUNTIMES
from workspaces.runtimes.running import ProjectRunner
from workspaces.sandboxes import Job

PYTEST = ("pytest==9.2.0", "pytest-timeout==2.4.0")
_CHECK_LIMITS = Limits(seconds=120)


@dataclass(frozen=True)
class Grader:
    """The runner of one trajectory's hidden tests, on any solution."""

    trajectory: Trajectory
    environments: Environments
    limits: Limits

    @property
    def can_share(self) -> bool:
        """Whether the tests may be spread over sandboxes.

        Each share needs a network of its own, or two could fight over a fixed port.
        """
        is_isolated = self.environments.sandbox.isolation != "none"
        return is_isolated and self.trajectory.tests_run == "in_parallel"

    @property
    def project(self) -> ProjectRunner:
        """The way in which the trajectory's runtime installs, builds and tests a solution."""
        trajectory, suite, python = self.trajectory, self.trajectory.suite, self.environments
        host = Host(python.sandbox, python.interpreter, trajectory.own_names)
        folder, test = (suite.folder, suite.test) if suite else ("", None)
        runtime = RUNTIMES[trajectory.runtime]
        return ProjectRunner(host, runtime, self.limits, folder, trajectory.setup, test)

    @property
    def toolchain_versions(self) -> tuple[str, ...]:
        """Raises MissingToolchain."""
        return self.project.runtime.toolchain(self.environments.sandbox).versions

    def check(self, last: Checkpoint) -> None:
        """Raise BrokenTests unless pytest can collect the tests of each checkpoint up to `last`."""
        for problem in self.problems(last):
            raise BrokenTests(problem)

    def problems(self, last: Checkpoint) -> list[str]:
        """All that is wrong with those tests."""
        files = [step.test_file for step in self.trajectory.checkpoints[: last.number]]
        with scratch_folder() as nothing:
            pytest_setup = self._pytest_setup(last, nothing, self._bare_environment())
            session = replace(pytest_setup, overrides=PytestOverrides(keeps_bytecode=True)).run(
                files, "--collect-only"
            )
        return list(broken_tests(session, self.trajectory.tests, files)) or [
            f"{self.trajectory.folder}: `retires` names {name}, and there is no such test"
            for name in self.trajectory.retired(last)
            if not any(names_test(name, test) for test in session.collected)
        ]

    def unmet_needs(self, checkpoint: Checkpoint) -> str | None:
        """What the tests need and do not have, with the fix."""
        for name in checkpoint.data_files:
            if not (self.trajectory.folder / name).exists():
                return f"the tests need {name}: restore it to the trajectory's folder"
        if missing := self._missing_programs(checkpoint) or self._unfit_toolchains(checkpoint):
            return f"the tests need {', '.join(missing)}: install that, or add it with --tool"
        return None

    def _missing_programs(self, checkpoint: Checkpoint) -> list[str]:
        if not checkpoint.programs:
            return []
        script = 'for name; do command -v "$name" >/dev/null || echo "$name"; done'
        return self._shell(script, *checkpoint.programs).stdout.decode().splitlines()

    def _unfit_toolchains(self, checkpoint: Checkpoint) -> list[str]:
        unfit = (each for each in checkpoint.toolchains if self._shell(each.check).exit_code != 0)
        return [each.description for each in unfit]

    def _shell(self, script: str, *arguments: str) -> Outcome:
        with scratch_folder() as nowhere:
            job = Job(["sh", "-c", script, "sh", *arguments], nowhere, limits=_CHECK_LIMITS)
            return self.environments.sandbox.run(job)

    def grade(
        self,
        checkpoint: Checkpoint,
        solution: Path,
        digest: str,
        shares: int = 1,
        only: Collection[str] | None = None,
    ) -> tuple[Grade, bytes]:
        """The grade and pytest's output. `digest` stands for the solution's content in caches.

        Raises GraderError or WorkspaceError when the result would say nothing about the solution.
        """
        started = time.monotonic()
        pytest_setup, install_output = self.set_up(checkpoint, solution, digest)
        return self._graded(pytest_setup, install_output, shares, only, started)

    def _graded(
        self,
        pytest_setup: PytestSetup,
        install_output: str | None,
        shares: int,
        only: Collection[str] | None,
        started: float,
    ) -> tuple[Grade, bytes]:
        solution, checkpoint = pytest_setup.solution, pytest_setup.checkpoint
        with scratch_folder() as logs:
            overrides = replace(pytest_setup.overrides, only=only, executed=logs)
            done = self._run(replace(pytest_setup, overrides=overrides), shares)
            executed = executed_files(logs / LOG, solution)
        sessions, current = done.sessions, checkpoint.test_file
        tests = [
            HiddenTest(group=group_of(file_of(test), markers, current), **done.ended[test])
            for test, markers in done.inventory.items()
        ]
        grade = Grade(
            instrument=Instrument(
                grader=GRADER_VERSION,
                trajectory_digest=self.trajectory.digest,
                isolation=self.environments.sandbox.isolation,
                python=self.environments.interpreter.version,
                test_packages=tuple(pytest_setup.tests_environment.packages),
            ),
            tests=tuple(tests),
            solution_packages=tuple(pytest_setup.solution_environment.packages),
            install_output=install_output,
            causes=tuple(self._causes(solution, install_output, sessions, tests)),
            seconds=round(time.monotonic() - started, 3),
            load=round(os.getloadavg()[0] / (os.cpu_count() or 1), 2),
            executed=executed,
        )
        return grade, b"\n".join(session.outcome.stderr for session in sessions)

    def _run(self, pytest_setup: PytestSetup, shares: int) -> Completed:
        files = self.trajectory.test_files(pytest_setup.checkpoint)
        if shares > 1 and self.can_share:
            done = run_in_shares(pytest_setup, files, shares)
        else:
            done = run_to_end(pytest_setup, files)
        has_failed = any(result["outcome"] != "passed" for result in done.ended.values())
        used = (pytest_setup.tests_environment, pytest_setup.solution_environment)
        if has_failed and not all(environment.is_intact() for environment in used):
            raise GraderError("a cached environment was damaged while the tests ran")
        return done

    def set_up(
        self, checkpoint: Checkpoint, solution: Path, digest: str
    ) -> tuple[PytestSetup, str | None]:
        """A solution's pytest set-up, and the installer's output if its requirements failed."""
        if need := self.unmet_needs(checkpoint):
            raise GraderError(need)
        environment, install_output = self._solution_environment(solution, digest)
        return self._pytest_setup(checkpoint, solution, environment), install_output

    def _bare_environment(self) -> Environment:
        return self.environments.provide(Requirements(startup=HOOK), "solution")

    def _solution_environment(self, solution: Path, digest: str) -> tuple[Environment, str | None]:
        requirements = declared_by(solution, self.trajectory.entry_file, digest)
        try:
            return self.environments.provide(replace(requirements, startup=HOOK), "solution"), None
        except InstallFailed as failure:
            return self._bare_environment(), failure.output

    def _pytest_setup(
        self, checkpoint: Checkpoint, solution: Path, environment: Environment
    ) -> PytestSetup:
        packages = tuple(sorted({*PYTEST, *self.trajectory.test_dependencies}))
        try:
            tests = self.environments.provide(Requirements(packages), "tests")
        except InstallFailed as failure:
            raise BrokenTests(
                f"{self.trajectory.folder}: test_dependencies cannot be installed "
                f"({one_line(failure.output)})"
            ) from failure
        return PytestSetup(
            self.trajectory,
            checkpoint,
            solution,
            self.environments,
            tests,
            environment,
            self.limits,
        )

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
        return [*causes, *_causes_in_tests(tests), *_causes_in_sessions(sessions)]


def _causes_in_tests(tests: Sequence[HiddenTest]) -> Iterator[str]:
    if slow := sum(test.outcome == "timed_out" for test in tests):
        yield f"{slow} of {len(tests)} tests timed out"
    if unready := [test for test in tests if test.in_setup]:
        why = one_line(unready[0].message.partition("\n")[0])
        yield f"{len(unready)} of {len(tests)} tests failed in their set-up: {why}"


def _causes_in_sessions(sessions: Sequence[Session]) -> Iterator[str]:
    limits = {session.outcome.limit for session in sessions if session.outcome.limit}
    yield from (f"the tests met the {limit} limit" for limit in sorted(limits))
    if any(test not in session.ended for session in sessions for test in session.started):
        yield "a test brought pytest down"
