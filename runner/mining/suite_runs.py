"""Run one commit's tests on another's code: each run once, on all cores, and kept for a resume."""

import hashlib
import json
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter

from metrics.grading.completion import own_ports
from metrics.grading.results import GRADER_VERSION
from runner.mining.project import Project
from runner.progress import Progress
from trajectories.model import SUITE_TIMEOUT
from workspaces.errors import WorkspaceError
from workspaces.files import scratch_folder, write_atomically
from workspaces.runtimes.cache import InstallFailed, one_line
from workspaces.runtimes.protocol import NoTestRunner, Results, Wanted
from workspaces.runtimes.running import ProjectRunner, SuiteRun

T = TypeVar("T")
R = TypeVar("R")

# Below this share of passing tests, other versions of the dependencies are tried.
HEALTHY = 0.9
_FIRST_TEST_SECONDS = 120.0
_STORED = TypeAdapter(SuiteRun)


class Tests(NamedTuple):
    """One commit's tests, with the dependencies and the seconds that suit them."""

    commit: str
    is_locked: bool = True
    test_seconds: float = _FIRST_TEST_SECONDS
    total_seconds: float = SUITE_TIMEOUT
    pins: tuple[str, ...] = ()


def in_parallel(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Do each item on a thread of its own. They only wait, as `SuiteRuns` limits the real work."""
    listed = list(items)
    with ThreadPoolExecutor(len(listed) or 1) as threads:
        return list(threads.map(work, listed))


@dataclass
class SuiteRuns:
    """The suite runs of one mining. `seconds` has the time of each that was not kept already."""

    project: Project
    runner: ProjectRunner
    folder: Path
    cores: threading.Semaphore
    progress: Progress
    seconds: list[float] = field(default_factory=list)
    _locks: dict[str, threading.Lock] = field(default_factory=lambda: defaultdict(threading.Lock))

    def own(self, commit: str) -> tuple[Tests, SuiteRun]:
        """A commit's tests on its own code, with its locked dependencies if those still work.

        Later runs get ten times what this one took, since a new test can hang on old code.
        """
        tests = Tests(commit)
        run = self.run(commit, tests)
        if run.results.passing_share < HEALTHY and not (self.runner.setup and self.runner.test):
            other = self.run(commit, unlocked := Tests(commit, is_locked=False))
            if other.results.passing_share > run.results.passing_share:
                tests, run = unlocked, other
        slowest = max((run.results.tests[test].seconds for test in run.results.passed), default=0)
        each, whole = _generous(slowest, 10), _generous(run.seconds, 120)
        return tests._replace(test_seconds=each, total_seconds=whole, pins=run.pins), run

    def run(
        self, code: str, tests: Tests, only: Collection[str] = (), *, again: int = 0
    ) -> SuiteRun:
        """Run some tests, or all. Another number for `again` gives another run of the same."""
        runner = self.runner
        machine = [
            runner.host.python.version,
            runner.runtime.toolchain(runner.host.sandbox).versions,
        ]
        commands = [runner.folder, runner.setup, runner.test]
        missing = self.project.trees.missing_submodules(tests.commit)
        inputs = [code, tests[:4], sorted(only), again, commands, machine, missing, GRADER_VERSION]
        path = self.folder / f"{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:32]}.json"
        with self._locks[path.name]:
            with suppress(OSError, ValueError):
                return _STORED.validate_json(path.read_bytes())
            self.progress.expect(1)
            with self.cores:
                # A commit's first run is made just as a grading's is.
                is_terse = bool(again) or code != tests.commit
                run = self._run(replace(runner, is_terse=is_terse), code, tests, only)
            self.seconds.append(run.seconds)
            self.progress.done("", None)
            # What did not start may start next time, when the machine has been put right.
            if run.results.tests:
                write_atomically(path, _STORED.dump_json(run))
            return run

    def _run(
        self, runner: ProjectRunner, code: str, tests: Tests, only: Collection[str]
    ) -> SuiteRun:
        fill = partial(self.project.trees.write, self.project.with_tests(code, tests.commit))
        seconds = tests.test_seconds, tests.total_seconds
        try:
            with scratch_folder() as scratch, own_ports(self.runner.host.sandbox):
                older = (
                    None if code == tests.commit else self.project.write_manifests(code, scratch)
                )
                wanted = Wanted(tests.pins, tests.is_locked or bool(tests.pins), older)
                run = runner.run(fill, wanted, only, seconds)
        except InstallFailed as failure:
            why = f"its dependencies cannot be installed: {one_line(failure.output)}"
            if code != tests.commit:
                # They were installed a moment ago, and must not pass for the old code's failure.
                raise WorkspaceError(f"{tests.commit[:8]}: {why}") from failure
            return SuiteRun(Results(unloaded={"": why}))
        except NoTestRunner as error:
            return SuiteRun(Results(unloaded={"": f"{error}, which Longwatch cannot read"}))
        return replace(run, results=replace(run.results, output=b""))


def _generous(seconds: float, least: int) -> int:
    """Ten times so many seconds, as the `least` doubled, so that noise seldom changes it."""
    return least if 10 * seconds <= least else _generous(seconds, 2 * least)
