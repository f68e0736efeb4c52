"""Run a project's suite, observing copies of it, and the workspace's own tests, on changed code."""

import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from metrics.errors import GraderError
from metrics.grading.completion import own_ports
from metrics.grading.suite_grader import SuiteGrader
from sabotage.changes import Codebase
from sabotage.languages.protocol import Line
from sabotage.languages.registry import OBSERVERS
from sabotage.probing.coverage import Coverage
from sabotage.probing.observed_runs import ObservedRun
from sabotage.probing.own_tests import Outcomes
from sabotage.probing.prober import EarlyStop, Prober, Results
from trajectories import Checkpoint
from trajectories.solutions import lay_out_suite
from workspaces.runtimes import protocol as runtime
from workspaces.runtimes.cache import InstallFailed
from workspaces.runtimes.protocol import Installation, Selection, Wanted

# What a try gets beside its tests' own time, to compile and start them.
_START_SECONDS = {"python": 8, "node": 40, "go": 60}


@dataclass(frozen=True)
class SuiteProber(Prober):
    """The runner of one checkpoint's suite. `files` are added to it, inside the project."""

    grader: SuiteGrader
    step: Checkpoint
    solution: Path
    files: Mapping[str, str] = field(default_factory=dict)
    _working: list[Wanted] = field(default_factory=list)

    def run(
        self, code: Codebase, tests: Collection[str], early_stop: EarlyStop | None = None
    ) -> Results:
        return self._run(code, tests, ObservedRun(self._plainly), early_stop).of(tests)

    def trace(self, code: Codebase, tests: Collection[str]) -> tuple[Results, Coverage]:
        run = self._run(code, tests, ObservedRun(OBSERVERS[self.grader.trajectory.runtime].trace))
        results = run.of(tests)
        return results, run.coverage(results, self.grader.project.folder)

    def logged(self, code: Codebase, tests: Collection[str], variables: Collection[str]) -> bytes:
        # An event that no variable turns on is quiet, and only a trace shows it.
        tester = self._plainly if variables else OBSERVERS[self.grader.trajectory.runtime].trace
        return self._run(code, tests, ObservedRun(tester, variables)).results.output

    def with_files(self, files: Mapping[str, str]) -> "SuiteProber":
        return replace(self, files=files)

    def own_outcomes(self, code: Codebase) -> Outcomes | None:
        """The outcomes of the tests that the workspace itself has, or None if none passes.

        Its manifests may be older than the checkpoint's, and need other packages.
        """
        project, step = replace(self.grader.project, is_terse=True), self.step
        fill, seconds = partial(self._fill, code), (step.test_timeout, step.suite_timeout)
        usual = self.grader.wanted_for(step, self.solution)
        for wanted in self._working or (usual, Wanted(), Wanted(is_locked=False)):
            with suppress(InstallFailed, runtime.NoTestRunner), own_ports(project.host.sandbox):
                results = project.run(fill, wanted, (), seconds).results
                if results.passed:
                    self._working[:] = [wanted]
                    return dict.fromkeys(results.failures, False) | dict.fromkeys(
                        results.passed, True
                    )
        return None

    def _run(
        self,
        code: Codebase,
        tests: Collection[str],
        run: ObservedRun,
        early_stop: EarlyStop | None = None,
    ) -> ObservedRun:
        def fill(workspace: Path) -> None:
            self._fill(code, workspace)
            lay_out_suite(self.grader.trajectory, self.step.number, workspace)
            added = {self._in_workspace(path): text for path, text in self.files.items()}
            Codebase({}, added).write_changes(workspace)

        if not tests:
            return run
        seconds = self.step.test_timeout, self.step.suite_timeout
        if early_stop:
            start = _START_SECONDS[self.grader.trajectory.runtime]
            seconds = early_stop.seconds, start + early_stop.seconds
        project = replace(self.grader.project, is_terse=True, tester=run)
        wanted = self.grader.wanted_for(self.step, self.solution)
        try:
            with own_ports(project.host.sandbox):
                run.results = project.run(fill, wanted, tests, seconds).results
        except (InstallFailed, runtime.NoTestRunner) as error:
            raise GraderError(f"the suite cannot be set up: {error}") from error
        return run

    def _plainly(
        self, installation: Installation, selection: Selection
    ) -> tuple[runtime.Results, Mapping[str, set[Line]]]:
        return self.grader.project.runtime.run_tests(installation, selection), {}

    def _fill(self, code: Codebase, workspace: Path) -> None:
        shutil.copytree(self.solution, workspace, symlinks=True)
        code.write_changes(workspace)

    def _in_workspace(self, path: str) -> str:
        return str(PurePosixPath(self.grader.project.folder, path))
