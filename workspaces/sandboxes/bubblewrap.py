"""Linux namespaces through bubblewrap: a workspace, read-only tools, and loopback only."""

import shutil
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from workspaces.errors import WorkspaceError
from workspaces.files import scratch_folder
from workspaces.interpreters import Interpreter, find_interpreter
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

_ISOLATE = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    *("--hostname", "localhost", "--die-with-parent", "--new-session"),
    *("--proc", "/proc", "--dev", "/dev"),
)
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/sbin", "/usr/sbin", "/sbin")
_SYSTEM = (
    *("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"),
    *("/etc/alternatives", "/etc/ld.so.cache", "/etc/mime.types", "/etc/protocols"),
    *("/etc/services", "/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/pki/tls/certs"),
    *("/etc/pki/ca-trust", "/etc/ca-certificates"),
)
_OWN_ETC = {
    "passwd": f"agent:x:1000:1000::{HOME}:/bin/sh\n",
    "group": "agent:x:1000:\n",
    "hosts": "127.0.0.1 localhost\n::1 localhost\n",
    "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
}

UNBLOCKING = """\
On Ubuntu 24.04 and later, let bwrap make user namespaces:
  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' \\
    | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap
In GitHub Actions, add this step before Longwatch's:
  - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
In Docker, start the container so. On an Ubuntu host, run that sysctl there too:
  docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined \\
    --security-opt systempaths=unconfined IMAGE"""


@dataclass(frozen=True)
class Bubblewrap:
    """A sandbox of Linux namespaces.

    `tools` are shown read-only to every job. `secrets` are covered wherever a mount has them.
    """

    tools: Sequence[Path] = ()
    secrets: Sequence[Path] = ()
    cancel: threading.Event = field(default_factory=threading.Event)
    isolation = "bwrap"

    def python(self, wanted: str | None) -> Interpreter:
        return find_interpreter(wanted)

    def locate(self, mount: Mount) -> str:
        return mount.target

    def exposes(self, path: Path) -> bool:
        return is_shown(path, [mount.source for mount in self._common_mounts()], self.secrets)

    def run(self, job: Job) -> Outcome:
        program = shutil.which("bwrap")
        if program is None:
            raise WorkspaceError("bubblewrap (bwrap) is not installed")
        # bwrap itself gets this environment too: inside, /proc/1/environ would show the caller's.
        env = job_environment(job, HOME, "/tmp", search_path(self.tools, _SYSTEM_PATH))
        with scratch_folder() as scratch:
            return launch([program, *self._options(job, scratch)], job, env, scratch, self.cancel)

    def _common_mounts(self) -> list[Mount]:
        system = [path for name in _SYSTEM if (path := Path(name)).exists()]
        return [Mount.in_place(path) for path in [*system, *self.tools]]

    def _options(self, job: Job, scratch: Path) -> Iterator[str]:
        yield from _ISOLATE
        mounts = [*private_mounts(job, scratch), *_own_etc(scratch), *self._common_mounts()]
        mounts += [Mount(job.workspace, WORKSPACE, writable=True), *job.mounts]
        for mount in mounts:
            yield from (
                "--bind" if mount.writable else "--ro-bind",
                str(mount.source),
                mount.target,
            )
            for secret in covered(mount, self.secrets):
                yield from ("--tmpfs", secret, "--remount-ro", secret)
        yield from ("--remount-ro", "/", "--chdir", WORKSPACE, "--")


def _own_etc(scratch: Path) -> Iterator[Mount]:
    for name, text in _OWN_ETC.items():
        (scratch / name).write_text(text, encoding="utf-8")
        yield Mount(scratch / name, f"/etc/{name}")


def why_no_bubblewrap() -> str | None:
    """Why bubblewrap cannot be used, if so.

    Try a real sandbox, since bwrap can be installed and still be denied its namespaces.
    """
    if sys.platform != "linux":
        return "bubblewrap runs only on Linux"
    try:
        with scratch_folder() as workspace:
            Bubblewrap().run(Job(["true"], workspace, limits=Limits(seconds=30)))
    except WorkspaceError as error:
        return str(error)
    return None
