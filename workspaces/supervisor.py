"""A script that starts one command, limits it, and ends everything the command started.

It is a process of its own so that it outlives a killed Longwatch: when the control socket closes,
for whatever reason, it cleans up. One JSON line comes in with the order; one goes out with the end.
"""

import ctypes
import json
import os
import resource
import select
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

PR_SET_CHILD_SUBREAPER = 36
POLL_SECONDS = 0.2


class Supervisor:
    def __init__(self, order: dict[str, Any]) -> None:
        self.order = order
        self.exit_code: int | None = None
        self.limit: str | None = None
        self.child = subprocess.Popen(
            order["argv"],
            cwd=order["cwd"],
            env=order["env"],
            start_new_session=True,
            preexec_fn=self._prepare_child,
        )

    def _prepare_child(self) -> None:
        # Under nohup, or `&` in a script, these are ignored, and tests that send them would fail.
        for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if self.order["clean_up"]:
            return
        # A lower limit that is already in force stays.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_FSIZE, (self.order["file_bytes"],) * 2)

    def watch(self, control: socket.socket) -> None:
        wakeup, signals = socket.socketpair()
        signals.setblocking(False)
        signal.set_wakeup_fd(signals.fileno())
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(number, lambda *_: None)
        self._reap()
        while self.exit_code is None and self.limit != "processes":
            ready, _, _ = select.select([control, wakeup], [], [], POLL_SECONDS)
            if control in ready or (ready and set(wakeup.recv(4096)) != {signal.SIGCHLD}):
                break
            self._reap()
            if not self.order["clean_up"]:
                self._enforce_limits()
        signal.set_wakeup_fd(-1)
        self._reap()
        if self.exit_code == 0 and self.order["success_mark"]:
            with suppress(OSError):
                Path(self.order["success_mark"]).touch()

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == self.child.pid:
                    code = os.waitstatus_to_exitcode(ended[1])
                    self.exit_code = code if code >= 0 else 128 - code

    def _enforce_limits(self) -> None:
        family = psutil.Process().children(recursive=True)
        if len(family) > self.order["processes"]:
            self.limit = "processes"
            return
        usage = {process: _private_memory(process) for process in family}
        if sum(usage.values()) > self.order["memory_bytes"]:
            # Only the largest dies, so one greedy test does not take the others with it.
            self.limit = "memory"
            _kill(max(usage, key=usage.__getitem__))

    def end_all(self) -> None:
        # Twice, since the engine may have been about to make the container at the first try.
        for _ in range(2 if self.order["clean_up"] and self.exit_code is None else 0):
            with suppress(OSError, subprocess.SubprocessError):
                subprocess.run(self.order["clean_up"], capture_output=True, timeout=60)
            self.child.kill()
        # Where orphans are not handed to us (macOS), the process group still finds most of them.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.child.pid, signal.SIGKILL)
        while family := psutil.Process().children(recursive=True):
            for process in family:
                _kill(process)
            self._reap()


def _private_memory(process: psutil.Process) -> int:
    try:
        memory = process.memory_info()
    except psutil.Error:
        return 0
    return memory.rss - int(getattr(memory, "shared", 0))


def _kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    line = control.makefile("rb").readline()
    if not line.endswith(b"\n"):
        return
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    supervisor = Supervisor(json.loads(line))
    try:
        supervisor.watch(control)
        ending = {"exit_code": supervisor.exit_code, "limit": supervisor.limit}
    finally:
        supervisor.end_all()
    with suppress(OSError):
        control.sendall(json.dumps(ending).encode() + b"\n")


if __name__ == "__main__":
    main()
