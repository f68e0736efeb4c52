"""Run black-box tests and a catalogue's canaries on a Python program."""

import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from metrics.grading.completion import run_to_end
from metrics.grading.session import SOLUTION_ENVIRONMENT, TESTS_FOLDER, PytestOverrides, PytestSetup
from sabotage.catalogue import CANARIES
from sabotage.changes import Codebase
from sabotage.languages.python.tracing import PLUGIN_NAME, Trace, add_plugin, add_tracer, read_trace
from sabotage.probing.coverage import Coverage
from sabotage.probing.prober import EarlyStop, Prober, Results, files_of
from sabotage.probing.readings import Result
from workspaces.files import overlay, scratch_folder
from workspaces.mounts import Mount


@dataclass(frozen=True)
class ProgramProber(Prober):
    pytest_setup: PytestSetup
    canaries: Path
    needles: Mapping[str, str] = field(default_factory=dict)

    def run(
        self, code: Codebase, tests: Collection[str], early_stop: EarlyStop | None = None
    ) -> Results:
        if not tests:
            return {}
        with self._prepared(code, early_stop) as (overrides, _):
            return self._run(replace(overrides, only=tests), files_of(tests))

    def trace(self, code: Codebase, tests: Collection[str]) -> tuple[Results, Coverage]:
        results, trace = self._traced(code, tests)
        return results, Coverage(trace.lines)

    def logged(self, code: Codebase, tests: Collection[str], variables: Collection[str]) -> bytes:
        return self._traced(code, tests)[1].logged

    def collect(self, files: Sequence[str]) -> list[str]:
        """The ids of the tests in these files. Raises BrokenTests if pytest cannot read them."""
        with self._prepared(Codebase({})) as (overrides, _):
            return run_to_end(
                replace(self.pytest_setup, overrides=replace(overrides, only=())), files
            ).collected

    def _traced(self, code: Codebase, tests: Collection[str]) -> tuple[Results, Trace]:
        """Follow every Python process that the tests start."""
        with self._prepared(code) as (overrides, support), add_tracer(support.source) as log:
            tracing = self._tracing(replace(overrides, only=tests), support)
            return self._run(tracing, files_of(tests)), read_trace(log)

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
            add_plugin(folder, self.needles, early_stop.failures if early_stop else None)
            options = ["-o", f"pythonpath={shlex.quote(self._locate(support))}", "-p", PLUGIN_NAME]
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
