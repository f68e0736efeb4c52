"""One pytest process, on its own copy of the solution."""

import os
import shlex
import shutil
import stat
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from metrics.grading.bytecode import bytecode_folder, keep
from metrics.grading.executed import LOG
from metrics.grading.execution_hook import POINTER
from metrics.grading.results import GROUPS
from trajectories import Checkpoint, Trajectory
from trajectories.needles import resolve_copy
from workspaces.files import grant_owner, is_folder, remove, scratch_folder
from workspaces.git.checkouts import private_copy
from workspaces.interpreters import launchers
from workspaces.processes import MIB, Limits
from workspaces.runtimes.python.environments import Environment, Environments
from workspaces.runtimes.python.recording import RECORDER, Session, record
from workspaces.sandboxes import WORKSPACE, Job, Mount

# SlopCodeBench's tests expect to stand here, and take the folder above for the workspace.
TESTS_FOLDER = ".evaluation_tests"
SOLUTION_ENVIRONMENT = "/opt/environment"

_PYTEST_INI = "[pytest]\nmarkers =\n" + "".join(f"    {group}\n" for group in (*GROUPS, "serial"))
_GRACE_SECONDS = 60


@dataclass(frozen=True)
class PytestOverrides:
    """What a run that is no plain grading adds.

    `arrange` changes the copy of the workspace. With `only`, no other test runs. `launcher` is a
    program that stands in for the solution's Python. A `share` of (k, n) runs every nth test.
    With `keeps_bytecode`, that of the tests goes into the cache. The solution logs the files that
    it runs in the folder `executed`.
    """

    arrange: Callable[[Path], None] | None = None
    only: Collection[str] | None = None
    options: Sequence[str] = ()
    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    launcher: str | None = None
    share: tuple[int, int] | None = None
    keeps_bytecode: bool = False
    executed: Path | None = None


@dataclass(frozen=True)
class PytestSetup:
    """A solution, the tests for it, and the two environments in which they run."""

    trajectory: Trajectory
    checkpoint: Checkpoint
    solution: Path
    environments: Environments
    tests_environment: Environment
    solution_environment: Environment
    limits: Limits
    overrides: PytestOverrides = PytestOverrides()

    def run(self, files: Sequence[str], *options: str, settled: Collection[str] = ()) -> Session:
        with scratch_folder() as scratch, private_copy(self.solution) as copy, ExitStack() as stack:
            # The copy may be kept for another grading, and the hidden tests must not wait in it.
            stack.callback(_remove_tests, copy)
            job, order = self._job(scratch, copy, files, [*self.overrides.options, *options])
            only = None if self.overrides.only is None else list(self.overrides.only)
            order |= {"settled": list(settled), "only": only, "share": self.overrides.share}
            session = record(self.environments.sandbox, job, order)
            if self.overrides.keeps_bytecode and self._bytecode:
                keep(job.workspace / TESTS_FOLDER / "__pycache__", self._bytecode)
            return session

    @property
    def _bytecode(self) -> Path | None:
        """The cached bytecode, where it can be used.

        It holds the tests' paths, which only a sandbox keeps the same.
        """
        if self.environments.sandbox.isolation == "none":
            return None
        return bytecode_folder(self.trajectory, self.tests_environment.folder)

    def _job(
        self, scratch: Path, copy: Path, files: Sequence[str], options: Sequence[str]
    ) -> tuple[Job, dict[str, Any]]:
        locate = self.environments.sandbox.locate
        workspace = Mount(copy, WORKSPACE)
        place = workspace.source / TESTS_FOLDER, f"{WORKSPACE}/{TESTS_FOLDER}"
        tests = Mount(*place, writable=self.overrides.keeps_bytecode)
        grader = Mount(scratch / "grader", "/opt/grader")
        tests_env = Mount(self.tests_environment.folder, "/opt/tests-environment")
        solution_env = Mount(self.solution_environment.folder, SOLUTION_ENVIRONMENT)
        python = f"{locate(solution_env)}/bin/python"
        tools = launchers(python, self.environments.interpreter.uv, scratch / "tools")
        self._lay_out(workspace.source, grader.source, locate(solution_env))
        log = self._point_at_log(workspace.source)

        entrypoint = [
            self.overrides.launcher or python,
            f"{locate(workspace)}/{self.trajectory.entry_file}",
        ]
        arguments = [
            *("-c", f"{locate(grader)}/pytest.ini", "-p", "no:cacheprovider", "-q", "--tb=short"),
            *(f"--rootdir={locate(tests)}", f"--confcutdir={locate(tests)}"),
            f"--timeout={self.checkpoint.test_timeout}",
            *self._scbench_options(entrypoint),
            *options,
            *(f"{TESTS_FOLDER}/{file}" for file in files),
        ]
        order = {
            "arguments": arguments,
            "entrypoint": entrypoint,
            "checkpoint": self.checkpoint.name,
            "retired": self.trajectory.retired(self.checkpoint),
        }
        # pytest-timeout fires once a test, so a tear-down can still hang after it.
        silence = 2 * self.checkpoint.test_timeout + _GRACE_SECONDS
        job = Job(
            # -I keeps the workspace, HOME and the environment out of the import path.
            [f"{locate(tests_env)}/bin/python", "-I", f"{locate(grader)}/{RECORDER.name}"],
            workspace.source,
            mounts=[
                *self.environments.interpreter.mounts,
                tools,
                tests_env,
                solution_env,
                grader,
                tests,
                *log,
                *self.overrides.mounts,
            ],
            env={
                "VIRTUAL_ENV": locate(solution_env),
                "UV_OFFLINE": "1",
                **self._asset_variables(),
                **self.overrides.env,
            },
            path=[f"{locate(solution_env)}/bin", locate(tools)],
            limits=replace(
                self.limits, seconds=None, silent_seconds=silence, output_bytes=64 * MIB
            ),
        )
        return job, order

    def _lay_out(self, workspace: Path, grader: Path, solution_env: str) -> None:
        tests = workspace / TESTS_FOLDER
        remove(tests)
        later = [step.test_file for step in self.trajectory.checkpoints[self.checkpoint.number :]]
        shutil.copytree(self.trajectory.tests, tests, ignore=lambda *_: [*later, "__pycache__"])
        for folder, _, _ in os.walk(tests):
            grant_owner(Path(folder), stat.S_IRWXU)
        resolve_copy(self.trajectory.tests, tests, self.trajectory.drawn)
        if (bytecode := self._bytecode) and bytecode.is_dir():
            shutil.copytree(bytecode, tests / "__pycache__")
        for name, path in self.trajectory.assets.items():
            source = self.trajectory.folder / path
            remove(tests / "assets" / name)
            (tests / "assets").mkdir(exist_ok=True)
            copy = shutil.copytree if source.is_dir() else shutil.copy
            copy(source, tests / "assets" / name)
        # Some tests look for the solution's Python where uv would have put it.
        remove(workspace / ".venv")
        (workspace / ".venv").symlink_to(solution_env)
        if self.overrides.arrange:
            self.overrides.arrange(workspace)
        grader.mkdir()
        shutil.copy(RECORDER, grader)
        (grader / "pytest.ini").write_text(_PYTEST_INI, encoding="utf-8")

    def _point_at_log(self, workspace: Path) -> list[Mount]:
        if self.overrides.executed is None:
            return []
        folder = Mount(self.overrides.executed, "/opt/executed", writable=True)
        log = f"{self.environments.sandbox.locate(folder)}/{LOG}"
        (workspace / POINTER).write_bytes(os.fsencode(log))
        return [folder]

    def _scbench_options(self, entrypoint: Sequence[str]) -> list[str]:
        if self.trajectory.format != "scbench":
            return []
        return [f"--entrypoint={shlex.join(entrypoint)}", f"--checkpoint={self.checkpoint.name}"]

    def _asset_variables(self) -> dict[str, str]:
        folder = f"{TESTS_FOLDER}/assets"
        named = {
            f"SCBENCH_ASSET_{name.upper()}": f"{folder}/{name}" for name in self.trajectory.assets
        }
        return {"SCBENCH_ASSETS_DIR": folder, **named} if named else {}


def _remove_tests(copy: Path) -> None:
    if is_folder(copy):
        grant_owner(copy, stat.S_IRWXU)
        remove(copy / TESTS_FOLDER)
