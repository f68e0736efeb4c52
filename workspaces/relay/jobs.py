"""Open a relay, and run jobs that can reach it."""

import shutil
import socket
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from workspaces.files import scratch_folder
from workspaces.interpreters import Interpreter
from workspaces.mounts import Mount
from workspaces.processes import Limits, Outcome
from workspaces.relay.server import Route, Server
from workspaces.sandboxes import Job, Sandbox

# The same in every sandbox, so that an address in a lock file still works at the next turn.
_PORT = 28417
_SOCKET = "socket"
_LONGEST_SOCKET_FOLDER = 70
_PROBE = """
import socket, sys
connection = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
connection.sendall(b"GET / HTTP/1.0\\r\\n\\r\\n")
sys.stdout.buffer.write(connection.recv(64))
"""


@dataclass(frozen=True)
class Relay:
    sandbox: Sandbox
    python: Interpreter
    routes: Sequence[Route]
    folder: Path
    port: int

    @property
    def url(self) -> str:
        """The relay's address inside a job."""
        return f"http://127.0.0.1:{self.port}"

    @property
    def socket(self) -> Path:
        """The relay's address on the host."""
        return self.folder / _SOCKET

    def run(self, job: Job) -> Outcome:
        mount = Mount(self.folder, "/opt/relay")
        place = self.sandbox.locate(mount)
        bridge = [str(self.python.executable), "-I", "-S", f"{place}/bridge", f"{place}/{_SOCKET}"]
        mounts = [*job.mounts, *self.python.mounts, mount]
        env: dict[str, str] = {}
        for route in self.routes:
            mounts += route.mounts()
            env |= dict(route.environment(self.url))
        argv = [*bridge, str(self.port), *job.argv]
        return self.sandbox.run(
            replace(job, argv=argv, mounts=list(dict.fromkeys(mounts)), env=env | dict(job.env))
        )


@contextmanager
def open_relay(sandbox: Sandbox, python: Interpreter, routes: Sequence[Route]) -> Iterator[Relay]:
    # A socket's whole path must fit in about a hundred bytes.
    parent = "/tmp" if len(tempfile.gettempdir().encode()) > _LONGEST_SOCKET_FOLDER else None
    with scratch_folder(parent) as folder, Server(folder / _SOCKET, routes) as server:
        shutil.copy(Path(__file__).with_name("bridge.py"), folder / "bridge")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Relay(sandbox, python, routes, folder, _port_for(sandbox))
        finally:
            server.shutdown()


def reaches_relay(sandbox: Sandbox) -> bool:
    """Whether a job can connect to a Unix socket of the host, as it cannot from inside a VM."""
    python = sandbox.python(None)
    with scratch_folder() as nowhere, open_relay(sandbox, python, ()) as relay:
        argv = [str(python.executable), "-I", "-S", "-c", _PROBE, str(relay.port)]
        return relay.run(Job(argv, nowhere, limits=Limits(seconds=60))).stdout.startswith(b"HTTP")


def _port_for(sandbox: Sandbox) -> int:
    if sandbox.isolation != "none":
        return _PORT
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
