"""The steps that all sandboxes share."""

import shutil
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from workspaces.errors import WorkspaceError
from workspaces.files import make_folders
from workspaces.mounts import Mount
from workspaces.processes import MIB, Outcome, run_owned
from workspaces.sandboxes.protocol import Job

HOME = "/home/agent"

# A sandbox that cannot start exits 1, as a failing command does. This mark tells them apart.
_STARTED = b"+"
_MARK_START = ("/bin/sh", "-c", 'printf + && exec "$@"', "sh")
_FULL_DISK_BYTES = 8 * MIB


def private_mounts(job: Job, scratch: Path) -> tuple[Mount, Mount]:
    """The job's HOME and its folder for temporary files."""
    root = job.private or scratch
    for name in ("home", "tmp"):
        make_folders(root, Path(name))
    return Mount(root / "home", HOME, writable=True), Mount(root / "tmp", "/tmp", writable=True)


def covered(mount: Mount, secrets: Sequence[Path]) -> Iterator[str]:
    """Where a mount would show a secret, as /usr does a system-wide Longwatch. Innermost first."""
    source = mount.source.resolve()
    for secret in sorted({secret.resolve() for secret in secrets}, reverse=True):
        if secret.is_relative_to(source) and secret.is_dir():
            yield str(mount.target / secret.relative_to(source))


def is_shown(path: Path, shown: Sequence[Path], secrets: Sequence[Path]) -> bool:
    return any(map(path.is_relative_to, shown)) and not any(map(path.is_relative_to, secrets))


def search_path(tools: Sequence[Path], system: Sequence[str]) -> list[str]:
    folders = [tool / "bin" if (tool / "bin").is_dir() else tool for tool in tools]
    return [*(str(folder) for folder in folders if folder.is_dir()), *system]


def job_environment(job: Job, home: str, temp: str, programs: Sequence[str]) -> dict[str, str]:
    """The whole environment of a job: nothing comes from the caller's."""
    path = ":".join([*job.path, *programs])
    return {"HOME": home, "TMPDIR": temp, "PATH": path, "LANG": "C.UTF-8", "TZ": "UTC", **job.env}


def launch(
    wrapper: Sequence[str],
    job: Job,
    env: Mapping[str, str],
    scratch: Path,
    cancel: threading.Event,
    clean_up: Sequence[str] = (),
) -> Outcome:
    outcome = run_owned(
        [*wrapper, *_MARK_START, *job.argv],
        cwd=job.workspace,
        env=env,
        stdin=job.stdin,
        limits=job.limits,
        cancel=cancel,
        stop=job.stop,
        clean_up=clean_up,
        success_mark=job.success_mark,
    )
    if not outcome.stdout.startswith(_STARTED) and outcome.limit not in ("time", "stop"):
        raise WorkspaceError(f"the sandbox did not start: {outcome.errors or outcome.limit}")
    for folder in (job.workspace, scratch):
        # On a full disk a good program fails too, so the outcome says nothing about it.
        if folder.exists() and shutil.disk_usage(folder).free < _FULL_DISK_BYTES:
            raise WorkspaceError(f"the disk that holds {folder.parent} is full")
    return replace(outcome, stdout=outcome.stdout.removeprefix(_STARTED))
