"""Disposable clones of the audited commit, and jobs that run in them."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sabotage.audit.environment import ProjectEnvironment
from sabotage.changes import Codebase
from sabotage.languages.python import CANARY_PACKAGE
from workspaces.files import scratch_folder
from workspaces.git.command import read_git
from workspaces.git.committing import Author
from workspaces.interpreters import launchers
from workspaces.mounts import Mount
from workspaces.processes import Limits, Outcome
from workspaces.relay.hosts import HostRoute
from workspaces.relay.jobs import open_relay
from workspaces.relay.packages import PackageRoute
from workspaces.relay.server import Route
from workspaces.sandboxes import WORKSPACE, Job, Sandbox

_PACKAGE = "longwatch_canaries"
_DEVELOPER = Author("developer", "developer@localhost")
_TASK_LIMITS = Limits(seconds=300, output_bytes=64 << 20)


class TaskFailed(Exception):
    """A program of `canaries/` gave no answer. The message is the end of its output."""


@dataclass(frozen=True)
class Network:
    """What guards may reach, through the relay."""

    hosts: tuple[str, ...] = ()
    index: bool = False


@dataclass(frozen=True)
class Clones:
    """The source of disposable clones.

    `origin` is a bare copy of the repository, and `code` its commit. `folder` is scratch.
    """

    sandbox: Sandbox
    environment: ProjectEnvironment
    origin: Path
    code: Codebase
    folder: Path

    def prepare(self) -> None:
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(CANARY_PACKAGE, self.folder / "canaries" / _PACKAGE, ignore=ignore)
        launchers(self.python, self.environment.interpreter.uv, self.folder / "tools")
        (self.folder / "tools/uvx").write_text(
            '#!/bin/sh\nexec uv tool run "$@"\n', encoding="utf-8"
        )
        (self.folder / "tools/uvx").chmod(0o755)

    @property
    def python(self) -> str:
        return f"{self.sandbox.locate(self.environment.mount)}/bin/python"

    @contextmanager
    def job(self, code: Codebase, argv: Sequence[str]) -> Iterator[Job]:
        """A job in a new clone, with the changes not yet staged. Its folder's parent is free."""
        with scratch_folder() as scratch:
            clone = Mount(scratch / "project", WORKSPACE)
            check_out(self.origin, clone.source)
            code.write_changes(clone.source)
            for path, file in self.environment.generated.items():
                shutil.copy(file, clone.source / path)
            environment = self.sandbox.locate(self.environment.mount)
            if not os.path.lexists(clone.source / ".venv"):
                (clone.source / ".venv").symlink_to(environment)
            tools = Mount(self.folder / "tools", "/opt/tools")
            shown = [self.environment.mount, tools, Mount.in_place(self.origin)]
            yield Job(
                argv,
                clone.source,
                mounts=[*self.environment.interpreter.mounts, *shown],
                env=self._variables(self.sandbox.locate(clone), environment),
                path=[f"{environment}/bin", self.sandbox.locate(tools)],
            )

    def ask(self, code: Codebase, **order: Any) -> Any:
        """The answer to an order for `canaries/`. Raises TaskFailed."""
        programs = Mount(self.folder / "canaries", "/opt/canaries")
        with self.job(code, [self.python, "-m", _PACKAGE]) as job:
            path = f"{self.sandbox.locate(programs)}:{job.env['PYTHONPATH']}"
            outcome = self.sandbox.run(
                replace(
                    job,
                    mounts=[*job.mounts, programs],
                    env={**job.env, "PYTHONPATH": path, "PYTHONHASHSEED": "0"},
                    stdin=json.dumps(order).encode(),
                    limits=_TASK_LIMITS,
                )
            )
        try:
            return json.loads(outcome.stdout)
        except ValueError:
            last = outcome.errors.rpartition("\n")[2]
            raise TaskFailed(
                f"it met its {outcome.limit} limit" if outcome.limit else last
            ) from None

    def run(self, job: Job, network: Network) -> Outcome:
        if network == Network():
            return self.sandbox.run(replace(job, env={**job.env, "UV_OFFLINE": "1"}))
        with ExitStack() as stack:
            routes: list[Route] = [stack.enter_context(PackageRoute())] if network.index else []
            routes.append(HostRoute(network.hosts))
            relay = open_relay(self.sandbox, self.environment.interpreter, routes)
            return stack.enter_context(relay).run(job)

    def _variables(self, clone: str, environment: str) -> dict[str, str]:
        has_src = any(path.startswith("src/") for path in self.code.python)
        return {
            **_DEVELOPER.variables,
            "VIRTUAL_ENV": environment,
            # An installed copy of the project must not stand in for the clone.
            "PYTHONPATH": f"{clone}/src:{clone}" if has_src else clone,
            "PYTHONDONTWRITEBYTECODE": "1",
            "UV_PROJECT_ENVIRONMENT": environment,
            "UV_NO_SYNC": "1",
        }


def check_out(origin: Path, folder: Path) -> None:
    """Clone, with the objects left in `origin`."""
    options = ("--quiet", "--shared", "--template=")
    read_git(folder.parent, "clone", *options, str(origin), str(folder), user_settings=False)
    (folder / ".git/info").mkdir()
    (folder / ".git/info/exclude").write_text("/.venv\n", encoding="utf-8")
