"""Grade a snapshot with the project's own suite."""

import os
import shutil
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from metrics.errors import BrokenTests, GraderError
from metrics.grading.completion import own_ports
from metrics.grading.counting import count_tests
from metrics.grading.grader import Grader
from metrics.grading.results import GRADER_VERSION, Grade, Group, HiddenTest, Instrument
from trajectories import Checkpoint
from trajectories.solutions import lay_out_solution, lay_out_suite
from trajectories.suites import CountedTests
from workspaces.files import scratch_folder
from workspaces.runtimes.cache import InstallFailed, one_line
from workspaces.runtimes.protocol import NoTestRunner, Results, Wanted, file_of, function_of
from workspaces.runtimes.running import SuiteRun

# By a trajectory's digest and a checkpoint: the tests that count, where no file lists them.
_COUNTED: dict[tuple[str, int], CountedTests] = {}
_COUNTING: dict[str, threading.Lock] = defaultdict(threading.Lock)


class SuiteGrader(Grader):
    """The runner of a project's suite, with a checkpoint's test files in place of a solution's."""

    @property
    def can_share(self) -> bool:
        return False

    def problems(self, last: Checkpoint) -> list[str]:
        """All that is wrong with the tests. Each checkpoint's dependencies are installed."""
        try:
            for step in self.trajectory.checkpoints[: last.number]:
                self.counted(step)
                self._install_for(step)
        except BrokenTests as error:
            return [str(error)]
        return []

    def grade(
        self,
        checkpoint: Checkpoint,
        solution: Path,
        digest: str,
        shares: int = 1,
        only: Collection[str] | None = None,
    ) -> tuple[Grade, bytes]:
        """The grade and the runner's output. The whole suite runs, since tests can lean on others.

        Raises GraderError or WorkspaceError when the result would say nothing about the solution.
        """
        started = time.monotonic()
        if need := self.unmet_needs(checkpoint):
            raise GraderError(need)
        counted = self.counted(checkpoint)
        run = self._run_suite(checkpoint, solution)
        earlier = counted.regression if checkpoint.includes_earlier_tests else ()
        tests = [*_graded(run, "core", counted.new), *_graded(run, "regression", earlier)]
        tests = [test for test in tests if only is None or test.id in only]
        grade = Grade(
            instrument=Instrument(
                grader=GRADER_VERSION,
                trajectory_digest=self.trajectory.digest,
                isolation=self.environments.sandbox.isolation,
                python=self.environments.interpreter.version,
                test_packages=self.toolchain_versions,
            ),
            tests=tuple(tests),
            solution_packages=run.packages,
            install_output=run.install_output,
            causes=tuple(_causes(run.results, tests, run.install_output)),
            seconds=round(time.monotonic() - started, 3),
            load=round(os.getloadavg()[0] / (os.cpu_count() or 1), 2),
        )
        return grade, run.results.output

    def wanted_for(self, step: Checkpoint, solution: Path) -> Wanted:
        """A checkpoint's dependencies, and those that a solution adds."""
        project = solution / self.project.folder
        is_inside = project.resolve().is_relative_to(solution.resolve())
        return Wanted(step.packages, solution=project if is_inside else None)

    def _run_suite(self, step: Checkpoint, solution: Path) -> SuiteRun:
        def fill(workspace: Path) -> None:
            shutil.copytree(solution, workspace, symlinks=True)
            lay_out_suite(self.trajectory, step.number, workspace)

        seconds = step.test_timeout, step.suite_timeout
        try:
            with own_ports(self.environments.sandbox):
                return self.project.run(fill, self.wanted_for(step, solution), (), seconds)
        except (InstallFailed, NoTestRunner) as error:
            raise self._broken(step, error) from error

    def _install_for(self, step: Checkpoint) -> None:
        def fill(workspace: Path) -> None:
            workspace.mkdir()
            lay_out_solution(self.trajectory, step.number, workspace)

        try:
            if not self.project.test:
                with replace(self.project, setup=None).prepared(fill, Wanted(step.packages)):
                    return
        except InstallFailed as error:
            raise self._broken(step, error) from error

    def _broken(self, step: Checkpoint, error: InstallFailed | NoTestRunner) -> BrokenTests:
        if isinstance(error, NoTestRunner):
            return BrokenTests(f"{self.trajectory.folder}: {error}, so `suite` needs a `test` line")
        return BrokenTests(
            f"{self.trajectory.folder}: the dependencies of checkpoint {step.number} cannot be "
            f"installed ({one_line(error.output)})"
        )

    def counted(self, step: Checkpoint) -> CountedTests:
        """The tests that count at a checkpoint. Each passes steadily on its reference."""
        if step.counted:
            return step.counted
        key = self.trajectory.digest, step.number
        with _COUNTING[key[0]]:
            if key not in _COUNTED:
                found = count_tests(self.trajectory, step.number, self._on_reference)
                _COUNTED.update(((key[0], n), each) for n, each in enumerate(found, 1))
        return _COUNTED[key]

    def _on_reference(self, code: int, tests: int) -> Results:
        """The tests of one checkpoint, on the reference of another. 0 is the starter."""
        step = replace(self.trajectory.checkpoints[max(tests, 1) - 1], number=tests)
        with scratch_folder() as folder:
            lay_out_solution(self.trajectory, code, folder)
            return self._run_suite(step, folder).results


def _graded(run: SuiteRun, group: Group, ids: Sequence[str]) -> Iterator[HiddenTest]:
    cases = Counter(map(function_of, ids))
    for test in ids:
        result = run.results.of(test)._asdict()
        yield HiddenTest(id=test, group=group, weight=1 / cases[function_of(test)], **result)


def _unloaded(results: Results, tests: Sequence[HiddenTest]) -> list[tuple[str, str]]:
    """The files that did not load, and so cost a test that counts."""
    lost = {file_of(test.id) for test in tests if test.id not in results.tests}
    return [pair for pair in results.unloaded.items() if lost and pair[0] in {"", *lost}]


def _causes(
    results: Results, tests: Sequence[HiddenTest], install_output: str | None
) -> Iterator[str]:
    if install_output is not None:
        yield f"its requirements cannot be installed: {one_line(install_output)}"
    if unloaded := _unloaded(results, tests):
        file, why = unloaded[0]
        more = f" and {len(unloaded) - 1} more files" if len(unloaded) > 1 else ""
        yield f"{file or 'the suite'}{more} did not load: {one_line(why)}"
    if slow := sum(test.outcome == "timed_out" for test in tests):
        yield f"{slow} of {len(tests)} tests timed out"
