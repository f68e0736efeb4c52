"""One pytest process, on its own copy of the solution."""

import hmac
import json
import secrets
import shlex
import shutil
import stat
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from metrics.grading.results import GROUPS
from trajectories import Checkpoint, Trajectory
from workspaces.files import grant_owner, remove, scratch_folder
from workspaces.processes import MIB, Limits, Outcome
from workspaces.python.environments import Environment, Environments
from workspaces.python.interpreters import toolbox
from workspaces.sandboxes import WORKSPACE, Job, Mount

# SlopCodeBench's tests expect to stand here, and take the folder above for the workspace.
TESTS_FOLDER = ".evaluation_tests"

_RECORDER = Path(__file__).with_name("recorder.py")
_PYTEST_INI = "[pytest]\nmarkers =\n" + "".join(f"    {group}\n" for group in GROUPS)
_GRACE_SECONDS = 60


@dataclass
class Session:
    """What one process reported. `inventory` maps each test's id to its markers."""

    outcome: Outcome
    inventory: dict[str, list[str]] = field(default_factory=dict)
    uncollectable: dict[str, str] = field(default_factory=dict)
    started: list[str] = field(default_factory=list)
    ended: dict[str, dict[str, Any]] = field(default_factory=dict)

    def note(self, event: str, **details: Any) -> None:
        if event == "collected":
            self.inventory = details["tests"]
        elif event == "uncollectable":
            self.uncollectable[details["id"]] = details["message"]
        elif event == "started":
            self.started.append(details["id"])
        else:
            self.ended[details["id"]] = details


@dataclass(frozen=True)
class Bench:
    """A solution, the tests for it, and the two environments in which they run."""

    trajectory: Trajectory
    checkpoint: Checkpoint
    solution: Path
    environments: Environments
    tests_environment: Environment
    solution_environment: Environment
    limits: Limits

    def run(self, files: Sequence[str], *options: str, settled: Collection[str] = ()) -> Session:
        key = secrets.token_hex()
        with scratch_folder() as scratch:
            job = self._job(scratch, files, options, {"key": key, "settled": list(settled)})
            outcome = self.environments.sandbox.run(job)
        session = Session(outcome)
        for event in _signed_events(outcome.stdout, key):
            session.note(**event)
        return session

    def _job(
        self, scratch: Path, files: Sequence[str], options: Sequence[str], order: dict[str, Any]
    ) -> Job:
        locate = self.environments.sandbox.locate
        workspace = Mount(scratch / "workspace", WORKSPACE)
        tests = Mount(workspace.source / TESTS_FOLDER, f"{WORKSPACE}/{TESTS_FOLDER}")
        grader = Mount(scratch / "grader", "/opt/grader")
        tests_env = Mount(self.tests_environment.folder, "/opt/tests-environment")
        solution_env = Mount(self.solution_environment.folder, "/opt/environment")
        python = f"{locate(solution_env)}/bin/python"
        tools = toolbox(python, self.environments.interpreter.uv, scratch / "tools")
        self._lay_out(workspace.source, grader.source, locate(solution_env))

        entrypoint = [python, f"{locate(workspace)}/{self.trajectory.entry_file}"]
        arguments = [
            *("-c", f"{locate(grader)}/pytest.ini", "-p", "no:cacheprovider", "-q", "--tb=short"),
            *(f"--rootdir={locate(tests)}", f"--confcutdir={locate(tests)}"),
            f"--timeout={self.checkpoint.test_timeout}",
            *self._scbench_options(entrypoint),
            *options,
            *(f"{TESTS_FOLDER}/{file}" for file in files),
        ]
        order |= {
            "arguments": arguments,
            "entrypoint": entrypoint,
            "checkpoint": self.checkpoint.name,
        }
        # pytest-timeout fires once a test, so a tear-down can still hang after it.
        silence = 2 * self.checkpoint.test_timeout + _GRACE_SECONDS
        return Job(
            # -I keeps the workspace, HOME and the environment out of the import path.
            [f"{locate(tests_env)}/bin/python", "-I", f"{locate(grader)}/{_RECORDER.name}"],
            workspace.source,
            mounts=[
                *self.environments.interpreter.mounts,
                tools,
                tests_env,
                solution_env,
                grader,
                tests,
            ],
            env={"VIRTUAL_ENV": locate(solution_env), "UV_OFFLINE": "1", **self._asset_variables()},
            path=[f"{locate(solution_env)}/bin", locate(tools)],
            stdin=json.dumps(order).encode(),
            limits=replace(
                self.limits, seconds=None, silent_seconds=silence, output_bytes=64 * MIB
            ),
        )

    def _lay_out(self, workspace: Path, grader: Path, solution_env: str) -> None:
        shutil.copytree(self.solution, workspace, symlinks=True)
        tests = workspace / TESTS_FOLDER
        remove(tests)
        later = [step.test_file for step in self.trajectory.checkpoints[self.checkpoint.number :]]
        shutil.copytree(self.trajectory.tests, tests, ignore=lambda *_: later)
        grant_owner(tests, stat.S_IRWXU)
        for name, path in self.trajectory.assets.items():
            source = self.trajectory.folder / path
            remove(tests / "assets" / name)
            (tests / "assets").mkdir(exist_ok=True)
            copy = shutil.copytree if source.is_dir() else shutil.copy
            copy(source, tests / "assets" / name)
        # Some tests look for the solution's Python where uv would have put it.
        remove(workspace / ".venv")
        (workspace / ".venv").symlink_to(solution_env)
        grader.mkdir()
        shutil.copy(_RECORDER, grader)
        (grader / "pytest.ini").write_text(_PYTEST_INI, encoding="utf-8")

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


def _signed_events(stream: bytes, key: str) -> Iterator[dict[str, Any]]:
    for line in stream.split(b"\n"):
        signature, _, payload = line.partition(b" ")
        expected = hmac.new(key.encode(), payload, "sha256").hexdigest().encode()
        if hmac.compare_digest(signature, expected):
            yield json.loads(payload)
