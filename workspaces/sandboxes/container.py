"""Docker or Podman: a new container of one image for each job."""

import csv
import io
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from workspaces.errors import WorkspaceError
from workspaces.files import scratch_folder
from workspaces.interpreters import DESCRIBE, Interpreter, uv_program
from workspaces.mounts import Mount
from workspaces.processes import Limits, Outcome
from workspaces.sandboxes.launch import (
    HOME,
    covered,
    is_shown,
    job_environment,
    launch,
    private_mounts,
    search_path,
)
from workspaces.sandboxes.protocol import WORKSPACE, Job

Engine = Literal["docker", "podman"]

_ISOLATE = (
    *("run", "--rm", "--interactive", "--init", "--pull=never", "--log-driver=none"),
    *("--network=none", "--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"),
    *("--security-opt=label=disable", "--entrypoint=", f"--workdir={WORKSPACE}"),
)
# Podman can lose the end of the output if a container exits with some of its input unread.
_DRAIN_INPUT = ("/bin/sh", "-c", '"$@"; code=$?; cat >/dev/null 2>&1; exit $code', "sh")
_ENGINE_FAILED = 125
_PLENTY = 16_384
_FIND_PYTHON = 'command -v uv || echo; "$(command -v "python$1" || command -v python3)" -I -c "$2"'


@dataclass(frozen=True)
class Container:
    """A sandbox that is a container.

    `image` is an image's id, which cannot change under a run as its name can.
    """

    isolation: Engine
    image: str
    image_path: Sequence[str]
    tools: Sequence[Path] = ()
    secrets: Sequence[Path] = ()
    cancel: threading.Event = field(default_factory=threading.Event)
    _pythons: dict[str | None, Interpreter] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        engine: Engine,
        image: str,
        tools: Sequence[Path] = (),
        secrets: Sequence[Path] = (),
        cancel: threading.Event | None = None,
    ) -> "Container":
        """The sandbox for an image.

        Raises WorkspaceError unless the engine runs and has the image.
        """
        try:
            done = subprocess.run(
                [engine, "image", "inspect", image], capture_output=True, timeout=60
            )
        except (OSError, subprocess.SubprocessError) as error:
            raise WorkspaceError(f"cannot run {engine}") from error
        if done.returncode:
            raise WorkspaceError(" ".join(done.stderr.decode(errors="replace").split()))
        details = json.loads(done.stdout)[0]
        env = dict(pair.partition("=")[::2] for pair in details["Config"].get("Env") or ())
        path = env.get("PATH", "/usr/local/bin:/usr/bin:/bin").split(":")
        return cls(engine, details["Id"], path, tools, secrets, cancel or threading.Event())

    def python(self, wanted: str | None) -> Interpreter:
        if wanted not in self._pythons:
            self._pythons[wanted] = self._find_python(wanted)
        return self._pythons[wanted]

    def locate(self, mount: Mount) -> str:
        return mount.target

    def exposes(self, path: Path) -> bool:
        return is_shown(path, self.tools, self.secrets)

    def run(self, job: Job) -> Outcome:
        name = f"longwatch-{os.urandom(8).hex()}"
        at_once = ["--time=0"] if self.isolation == "podman" else []
        clean_up = [self.isolation, "rm", "--force", *at_once, name]
        with scratch_folder() as scratch:
            wrapper = [self.isolation, *_ISOLATE, f"--name={name}", *self._identity()]
            wrapper += [*_limits(job.limits), *self._contents(job, scratch), self.image]
            wrapper += _DRAIN_INPUT if job.stdin else ()
            # The engine's client needs the caller's environment. The container never sees it.
            outcome = launch(wrapper, job, os.environ, scratch, self.cancel, clean_up)
        if outcome.exit_code == _ENGINE_FAILED:
            raise WorkspaceError(f"{self.isolation} failed: {outcome.errors[-300:]}")
        return outcome

    def _identity(self) -> Iterator[str]:
        """The options that set a job's user. Files that a job writes must belong to the user."""
        yield f"--user={os.getuid()}:{os.getgid()}"
        if self.isolation == "podman":
            yield "--http-proxy=false"
            yield from ["--userns=keep-id"] if os.getuid() else []

    def _contents(self, job: Job, scratch: Path) -> Iterator[str]:
        env = job_environment(job, HOME, "/tmp", search_path(self.tools, self.image_path))
        yield from (f"--env={name}={value}" for name, value in env.items())
        empty = scratch / "empty"
        empty.mkdir()
        mounts = [*private_mounts(job, scratch), *map(Mount.in_place, self.tools)]
        mounts += [Mount(job.workspace, WORKSPACE, writable=True), *job.mounts]
        covers = [Path(target) for mount in mounts for target in covered(mount, self.secrets)]
        mounts += [
            Mount(empty, str(path)) for path in covers if not set(path.parents) & set(covers)
        ]
        yield from map(_mount_option, {mount.target: mount for mount in mounts}.values())

    def _find_python(self, wanted: str | None) -> Interpreter:
        with scratch_folder() as nowhere:
            job = Job(["sh", "-c", _FIND_PYTHON, "sh", wanted or "3", DESCRIBE], nowhere)
            outcome = self.run(job)
        if outcome.exit_code:
            raise WorkspaceError("the image has no python3")
        uv, description = outcome.stdout.decode().splitlines()
        if not uv and sys.platform != "linux":
            raise WorkspaceError("the image has no uv")
        mounts = () if uv else (Mount(uv_program(), "/opt/uv"),)
        executable, _, version = json.loads(description)
        return Interpreter(Path(executable), version, Path(uv or "/opt/uv"), mounts, self.image)


def _limits(limits: Limits) -> Iterator[str]:
    import resource  # Windows has none, and imports this module.

    yield from (f"--memory={limits.memory_bytes}", f"--memory-swap={limits.memory_bytes}")
    yield f"--pids-limit={limits.processes}"
    yield f"--ulimit=fsize={limits.file_bytes}:{limits.file_bytes}"
    # Podman would ask for a million of each, which a host may refuse.
    for name, kind in (("nofile", resource.RLIMIT_NOFILE), ("nproc", resource.RLIMIT_NPROC)):
        allowed = resource.getrlimit(kind)[1]
        most = min(allowed, _PLENTY) if allowed > 0 else _PLENTY
        yield f"--ulimit={name}={most}:{most}"


def _mount_option(mount: Mount) -> str:
    fields = ["type=bind", f"source={mount.source}", f"target={mount.target}"]
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(
        fields if mount.writable else [*fields, "readonly"]
    )
    return f"--mount={line.getvalue()}"
