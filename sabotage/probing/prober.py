"""Run chosen hidden tests and canaries on the code as it would be after some changes."""

import json
import shlex
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from metrics.grading.completion import run_to_end
from metrics.grading.session import SOLUTION_ENVIRONMENT, TESTS_FOLDER, PytestOverrides, PytestSetup
from sabotage.catalogue import CANARIES
from sabotage.changes import Codebase
from sabotage.languages.python import TRACER
from sabotage.probing.readings import Result, read
from sabotage.results import Probe, Reading
from workspaces.files import overlay, scratch_folder
from workspaces.mounts import Mount
from workspaces.processes import MIB
from workspaces.runtimes.protocol import file_of

Results = dict[str, Result]

_HERE = Path(__file__).parent
_PLUGIN = "longwatch_probing"
_MAX_TRACE_BYTES = 256 * MIB


@dataclass(frozen=True)
class EarlyStop:
    """A rule that ends a try's tests early, since only its outcomes matter.

    It gives up after so many failures, or after a test that takes so many seconds.
    """

    failures: int
    seconds: float


@dataclass(frozen=True)
class Prober:
    """The runner of canaries and tests. Its code must stem from the solution in its set-up."""

    pytest_setup: PytestSetup
    canaries: Path
    needles: Mapping[str, str] = field(default_factory=dict)

    def read(self, code: Codebase, probes: Sequence[Probe]) -> list[Reading]:
        results = self.run(code, {test for probe in probes for test in probe.tests})
        return [read(probe, results) for probe in probes]

    def run(
        self, code: Codebase, tests: Collection[str], early_stop: EarlyStop | None = None
    ) -> Results:
        if not tests:
            return {}
        with self._prepared(code, early_stop) as (overrides, _):
            return self._run(replace(overrides, only=tests), files_of(tests))

    def trace(self, code: Codebase, tests: Collection[str]) -> tuple[Results, bytes]:
        """Follow every Python process that the tests start. Gives the log for Coverage, too."""
        # The log is opened first: the solution could put a link or a pipe in its place.
        with (
            self._prepared(code) as (overrides, support),
            (support.source / "trace").open("rb") as log,
        ):
            results = self._run(
                self._tracing(replace(overrides, only=tests), support), files_of(tests)
            )
            return results, log.read(_MAX_TRACE_BYTES)

    def collect(self, files: Sequence[str]) -> list[str]:
        """The ids of the tests in these files. Raises BrokenTests if pytest cannot read them."""
        with self._prepared(Codebase({})) as (overrides, _):
            return run_to_end(
                replace(self.pytest_setup, overrides=replace(overrides, only=())), files
            ).collected

    def _run(self, overrides: PytestOverrides, files: Sequence[str]) -> Results:
        done = run_to_end(replace(self.pytest_setup, overrides=overrides), files)
        fields = ("outcome", "message", "printed", "seconds")
        return {
            test: Result(
                **{name: value for name, value in done.ended[test].items() if name in fields},
                markers=tuple(markers),
            )
            for test, markers in done.inventory.items()
        }

    @contextmanager
    def _prepared(
        self, code: Codebase, early_stop: EarlyStop | None = None
    ) -> Iterator[tuple[PytestOverrides, Mount]]:
        with scratch_folder() as folder:
            support = Mount(folder, "/opt/probing", writable=True)
            shutil.copy(_HERE / "plugin.py", folder / f"{_PLUGIN}.py")
            order = {"needles": dict(self.needles), "failures": early_stop and early_stop.failures}
            (folder / "order.json").write_text(json.dumps(order), encoding="utf-8")
            (folder / "trace").touch()
            options = ["-o", f"pythonpath={shlex.quote(self._locate(support))}", "-p", _PLUGIN]
            if early_stop:
                seconds = min(early_stop.seconds, self.pytest_setup.checkpoint.test_timeout)
                # Explaining failed assertions costs up to half of pytest's start.
                options += [f"--timeout={seconds}", "--assert=plain"]
            yield (
                PytestOverrides(partial(self._arrange, code), options=options, mounts=[support]),
                support,
            )

    def _arrange(self, code: Codebase, workspace: Path) -> None:
        code.write_changes(workspace)
        if self.canaries.is_dir():
            target = workspace / TESTS_FOLDER / CANARIES
            target.mkdir(exist_ok=True)
            overlay(self.canaries, target)

    def _tracing(self, overrides: PytestOverrides, support: Mount) -> PytestOverrides:
        """The overrides that turn tracing on.

        The launcher covers tests that give the solution an environment of their own.
        """
        shutil.copy(TRACER, support.source / "sitecustomize.py")
        # One hash seed, so that the same code runs the same lines.
        env = {"PYTHONPATH": self._locate(support), "PYTHONHASHSEED": "0"}
        environment = Mount(self.pytest_setup.solution_environment.folder, SOLUTION_ENVIRONMENT)
        command = [*map("=".join, env.items()), f"{self._locate(environment)}/bin/python"]
        launcher = support.source / "python"
        launcher.write_text(f'#!/bin/sh\nexec env {shlex.join(command)} "$@"\n', encoding="utf-8")
        launcher.chmod(0o755)
        return replace(overrides, env=env, launcher=f"{self._locate(support)}/python")

    def _locate(self, mount: Mount) -> str:
        return self.pytest_setup.environments.sandbox.locate(mount)


def files_of(tests: Collection[str]) -> list[str]:
    """The files that hold these tests. Oldest checkpoint first, as in a grading."""
    return sorted({file_of(test) for test in tests}, key=lambda file: (len(file), file))
