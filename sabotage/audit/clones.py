"""Disposable clones of the audited commit, and jobs that run in them."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sabotage.audit.environment import ProjectEnvironment
from sabotage.audit.stand_ins import write_stand_ins
from sabotage.changes import Codebase
from sabotage.errors import AuditError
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
from workspaces.runtimes.cache import InstallFailed, one_line
from workspaces.runtimes.protocol import (
    Checkout,
    Host,
    Installation,
    MissingToolchain,
    Runtime,
    Tools,
    Wanted,
)
from workspaces.runtimes.registry import RUNTIMES
from workspaces.sandboxes import Job, Sandbox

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
    `runtime` installs the project's Node or Go dependencies, if it has any.
    """

    sandbox: Sandbox
    environment: ProjectEnvironment
    origin: Path
    code: Codebase
    folder: Path
    runtime: Runtime | None = None

    def prepare(self) -> None:
        """Make what all clones share. Raises AuditError."""
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(CANARY_PACKAGE, self.folder / "canaries" / _PACKAGE, ignore=ignore)
        launchers(self.python, self.environment.interpreter.uv, self.folder / "tools")
        write_stand_ins(self.folder / "stand-ins")
        (self.folder / "go-cache").mkdir()
        try:
            with self.installed(self.code):
                return
        except InstallFailed as failure:
            said = f"The project's dependencies cannot be installed ({one_line(failure.output)})."
            raise AuditError(said) from failure

    @property
    def description(self) -> str:
        """Where the programs of a clone came from."""
        versions = self.runtime.toolchain(self.sandbox).versions if self.runtime else ()
        return ", with ".join([self.environment.description, *versions])

    @property
    def python(self) -> str:
        return f"{self.sandbox.locate(self.environment.mount)}/bin/python"

    @contextmanager
    def installed(self, code: Codebase, more: Tools | None = None) -> Iterator[Installation]:
        """A new clone with its dependencies, and the changes not yet staged.

        Its folder's parent is free. The programs of `more` come before the project's own.
        """
        with scratch_folder() as scratch:
            check_out(self.origin, root := scratch / "project")
            (private := scratch / "private").mkdir()
            host = Host(self.sandbox, self.environment.interpreter)
            checkout = Checkout(host, root, "", private, Limits())
            tools = self._stand_ins + (more or Tools()) + self._with_python(checkout)
            tools += self._with_runtime(checkout)
            code.write_changes(root)
            yield Installation(checkout, tools, packages=self._packages)

    @contextmanager
    def job(self, code: Codebase, argv: Sequence[str], more: Tools | None = None) -> Iterator[Job]:
        """A job in a clone that is `installed`."""
        with self.installed(code, more) as installation:
            yield installation.job(argv)

    def _with_python(self, checkout: Checkout) -> Tools:
        for path, file in self.environment.generated.items():
            shutil.copy(file, checkout.root / path)
        environment = self.sandbox.locate(self.environment.mount)
        if not os.path.lexists(checkout.root / ".venv"):
            (checkout.root / ".venv").symlink_to(environment)
        programs, clone = Mount(self.folder / "tools", "/opt/tools"), checkout.inside
        has_src = any(path.startswith("src/") for path in self.code.python)
        shown = (self.environment.mount, programs, Mount.in_place(self.origin))
        env = {
            **_DEVELOPER.variables,
            **dict.fromkeys(("VIRTUAL_ENV", "LONGWATCH_ENVIRONMENT"), environment),
            # An installed copy of the project must not stand in for the clone.
            "PYTHONPATH": f"{clone}/src:{clone}" if has_src else str(clone),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        path_entries = (f"{environment}/bin", self.sandbox.locate(programs))
        return Tools((*self.environment.interpreter.mounts, *shown), path_entries, env)

    def _with_runtime(self, checkout: Checkout) -> Tools:
        if self.runtime is None:
            return self._toolchains
        tools = self.runtime.install(checkout, Wanted(with_tools=True)).tools
        # The install may have completed go.sum, which a guard would take for part of the change.
        Codebase({}, {"go.sum": self.code.files.get("go.sum")}).write_changes(checkout.root)
        # Options such as -race compile the standard library anew, which is too slow for each run.
        cache = Mount(self.folder / "go-cache", "/opt/go-cache", writable=True)
        return tools + Tools((cache,), env={"GOCACHE": self.sandbox.locate(cache)})

    @property
    def _stand_ins(self) -> Tools:
        mount = Mount(self.folder / "stand-ins", "/opt/stand-ins")
        return Tools((mount,), (self.sandbox.locate(mount),))

    @cached_property
    def _toolchains(self) -> Tools:
        """Node and Go, where the machine has them. A Python project's hooks may need them."""
        tools = Tools()
        for name in ("node", "go"):
            with suppress(MissingToolchain):
                tools += RUNTIMES[name].toolchain(self.sandbox)
        return tools

    @cached_property
    def _packages(self) -> tuple[str, ...]:
        return tuple(self.environment.packages)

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


def check_out(origin: Path, folder: Path) -> None:
    """Clone, with the objects left in `origin`."""
    options = ("--quiet", "--shared", "--template=")
    read_git(folder.parent, "clone", *options, str(origin), str(folder), user_settings=False)
    (folder / ".git/info").mkdir()
    (folder / ".git/info/exclude").write_text("/.venv\n/node_modules\n", encoding="utf-8")
