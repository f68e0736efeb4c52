"""Run chosen hidden tests and canaries on the code as it would be after some changes."""

import json
import shlex
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from metrics.grading.completion import file_of, run_to_end
from metrics.grading.session import SOLUTION_ENVIRONMENT, TESTS_FOLDER, Bench, Rig
from sabotage.catalogue import CANARIES
from sabotage.changes import Codebase
from sabotage.probing.readings import Result, read
from sabotage.results import Probe, Reading
from workspaces.files import overlay, scratch_folder
from workspaces.mounts import Mount
from workspaces.processes import MIB

Results = dict[str, Result]

_HERE = Path(__file__).parent
_PLUGIN = "longwatch_probing"
_MAX_TRACE_BYTES = 256 * MIB


@dataclass(frozen=True)
class Patience:
    """For a try, of which only the outcomes matter.

    It gives up after so many failures, or after a test that takes so many seconds.
    """

    failures: int
    seconds: float


@dataclass(frozen=True)
class Prober:
    """Any Codebase that it is given must stem from the bench's solution."""

    bench: Bench
    canaries: Path
    needles: Mapping[str, str] = field(default_factory=dict)

    def read(self, code: Codebase, probes: Sequence[Probe]) -> list[Reading]:
        results = self.run(code, {test for probe in probes for test in probe.tests})
        return [read(probe, results) for probe in probes]

    def run(
        self, code: Codebase, tests: Collection[str], patience: Patience | None = None
    ) -> Results:
        if not tests:
            return {}
        with self._rigged(code, patience) as (rig, _):
            return self._run(replace(rig, only=tests), files_of(tests))

    def trace(self, code: Codebase, tests: Collection[str]) -> tuple[Results, bytes]:
        """Follow every Python process that the tests start. Gives the log for Coverage, too."""
        # The log is opened first: the solution could put a link or a pipe in its place.
        with self._rigged(code) as (rig, kit), (kit.source / "trace").open("rb") as log:
            results = self._run(self._tracing(replace(rig, only=tests), kit), files_of(tests))
            return results, log.read(_MAX_TRACE_BYTES)

    def collect(self, files: Sequence[str]) -> list[str]:
        """The ids of the tests in these files. Raises BrokenTests if pytest cannot read them."""
        with self._rigged(Codebase({})) as (rig, _):
            return run_to_end(replace(self.bench, rig=replace(rig, only=())), files).collected

    def _run(self, rig: Rig, files: Sequence[str]) -> Results:
        done = run_to_end(replace(self.bench, rig=rig), files)
        fields = ("outcome", "message", "printed", "seconds")
        return {
            test: Result(
                **{name: value for name, value in done.ended[test].items() if name in fields},
                markers=tuple(markers),
            )
            for test, markers in done.inventory.items()
        }

    @contextmanager
    def _rigged(
        self, code: Codebase, patience: Patience | None = None
    ) -> Iterator[tuple[Rig, Mount]]:
        with scratch_folder() as folder:
            kit = Mount(folder, "/opt/probing", writable=True)
            shutil.copy(_HERE / "plugin.py", folder / f"{_PLUGIN}.py")
            order = {"needles": dict(self.needles), "failures": patience and patience.failures}
            (folder / "order.json").write_text(json.dumps(order), encoding="utf-8")
            (folder / "trace").touch()
            options = ["-o", f"pythonpath={shlex.quote(self._locate(kit))}", "-p", _PLUGIN]
            if patience:
                seconds = min(patience.seconds, self.bench.checkpoint.test_timeout)
                # Explaining failed assertions costs up to half of pytest's start.
                options += [f"--timeout={seconds}", "--assert=plain"]
            yield Rig(partial(self._arrange, code), options=options, mounts=[kit]), kit

    def _arrange(self, code: Codebase, workspace: Path) -> None:
        code.write_changes(workspace)
        if self.canaries.is_dir():
            target = workspace / TESTS_FOLDER / CANARIES
            target.mkdir(exist_ok=True)
            overlay(self.canaries, target)

    def _tracing(self, rig: Rig, kit: Mount) -> Rig:
        """The launcher covers tests that give the solution an environment of their own."""
        shutil.copy(_HERE / "tracer.py", kit.source / "sitecustomize.py")
        # One hash seed, so that the same code runs the same lines.
        env = {"PYTHONPATH": self._locate(kit), "PYTHONHASHSEED": "0"}
        environment = Mount(self.bench.solution_environment.folder, SOLUTION_ENVIRONMENT)
        command = [*map("=".join, env.items()), f"{self._locate(environment)}/bin/python"]
        launcher = kit.source / "python"
        launcher.write_text(f'#!/bin/sh\nexec env {shlex.join(command)} "$@"\n', encoding="utf-8")
        launcher.chmod(0o755)
        return replace(rig, env=env, launcher=f"{self._locate(kit)}/python")

    def _locate(self, mount: Mount) -> str:
        return self.bench.environments.sandbox.locate(mount)


def files_of(tests: Collection[str]) -> list[str]:
    """Oldest checkpoint first, as in a grading."""
    return sorted({file_of(test) for test in tests}, key=lambda file: (len(file), file))
