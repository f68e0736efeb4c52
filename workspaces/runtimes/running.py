"""Prepare a copy of a workspace, and run its suite, in any runtime."""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from workspaces.errors import WorkspaceError
from workspaces.files import make_folders, scratch_folder
from workspaces.processes import Limits
from workspaces.runtimes.cache import InstallFailed, failed_install
from workspaces.runtimes.junit import run_command
from workspaces.runtimes.protocol import (
    Checkout,
    Host,
    Installation,
    Results,
    Runtime,
    Selection,
    Wanted,
)


class SetupFailed(Exception):
    """The project's own set-up command failed, as it does when the code cannot be built."""


@dataclass(frozen=True)
class SuiteRun:
    """One run of a suite. `seconds` are those of its tests, without the install.

    `install_output` says why what the solution added could not be installed.
    """

    results: Results
    packages: tuple[str, ...] = ()
    pins: tuple[str, ...] = ()
    seconds: float = 0
    install_output: str | None = None


@dataclass(frozen=True)
class ProjectRunner:
    """The way in which one project is prepared and tested.

    `setup` runs after the runtime's install, and `test` stands in for its test runner. With both,
    nothing is installed but what `setup` installs. A `tester` drives that runner in its own way.
    """

    host: Host
    runtime: Runtime
    limits: Limits
    folder: str = ""
    setup: str | None = None
    test: str | None = None
    is_terse: bool = False
    tester: Callable[[Installation, Selection], Results] | None = None

    @contextmanager
    def prepared(self, fill: Callable[[Path], object], wanted: Wanted) -> Iterator[Installation]:
        """A workspace that `fill` has made, ready to run. Raises InstallFailed or SetupFailed."""
        with scratch_folder() as scratch:
            (private := scratch / "private").mkdir()
            fill(root := scratch / "workspace")
            make_folders(root, Path(self.folder))
            checkout = Checkout(self.host, root, self.folder, private, self.limits)
            if self.setup and self.test:
                installation = self.runtime.install_nothing(checkout)
            else:
                installation = self.runtime.install(checkout, wanted)
            if self.setup and (outcome := installation.set_up(self.setup)).exit_code != 0:
                raise SetupFailed(failed_install(outcome).output)
            yield installation

    def run(
        self,
        fill: Callable[[Path], object],
        wanted: Wanted,
        tests: Collection[str],
        seconds: tuple[float, float],
    ) -> SuiteRun:
        """Run some tests, or with none the whole suite. `seconds` are for one test and for all.

        If what a solution adds cannot be installed, they run without it.
        """
        try:
            with self.prepared(fill, wanted) as installation:
                return self._test(installation, Selection(tests, *seconds, self.is_terse))
        except InstallFailed as failure:
            if wanted.solution is None:
                raise
            run = self.run(fill, replace(wanted, solution=None), tests, seconds)
            return replace(run, install_output=failure.output)
        except SetupFailed as failure:
            last = " ".join(str(failure).split())[-300:]
            why = f"the set-up command failed: {last}"
            return SuiteRun(Results(unloaded={"": why}, output=str(failure).encode()))

    def _test(self, installation: Installation, selection: Selection) -> SuiteRun:
        if self.test:
            results = run_command(installation, self.test, selection)
        else:
            results = (self.tester or self.runtime.run_tests)(installation, selection)
        seconds = time.monotonic() - selection.began
        environment = installation.environment
        if results.failures and environment and not environment.is_intact():
            raise WorkspaceError("a cached environment was damaged while the tests ran")
        return SuiteRun(results, installation.packages, installation.pins, seconds)
