"""Run a command under a supervisor, within limits, and collect what it printed."""

import json
import os
import selectors
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from workspaces.errors import Cancelled, WorkspaceError

MIB = 1 << 20
Limit = Literal["time", "silence", "memory", "processes", "stop"]

_SUPERVISOR = Path(__file__).with_name("supervisor.py")


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    silent_seconds: float | None = None
    memory_bytes: int = 4096 * MIB
    output_bytes: int = 16 * MIB
    file_bytes: int = 4096 * MIB
    processes: int = 512


@dataclass(frozen=True)
class Outcome:
    """How a command ended. `exit_code` is None when a limit ended it, and 128 + n for signal n."""

    exit_code: int | None
    limit: Limit | None
    stdout: bytes
    stderr: bytes
    seconds: float

    @property
    def errors(self) -> str:
        return self.stderr.decode(errors="replace").strip()


class _OutputCapture:
    """The two ends of a stream of output, where its start-up and its last error are."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._kept = bytearray()
        self._dropped = 0

    def add(self, chunk: bytes) -> None:
        self._kept += chunk
        if len(self._kept) > 4 * self._half:
            self._cut()

    def _cut(self) -> None:
        self._dropped += max(0, len(self._kept) - 2 * self._half)
        del self._kept[self._half : -self._half]

    def value(self) -> bytes:
        self._cut()
        notice = b"\n[%d bytes left out]\n" % self._dropped if self._dropped else b""
        return bytes(self._kept[: self._half] + notice + self._kept[self._half :])


def run_owned(
    argv: Sequence[str],
    *,
    cwd: Path,
    env: Mapping[str, str],
    stdin: bytes,
    limits: Limits,
    cancel: threading.Event,
    stop: threading.Event,
    clean_up: Sequence[str] = (),
    success_mark: Path | None = None,
) -> Outcome:
    """Run `argv`. When this returns or raises, every process that it started is dead.

    `clean_up` is a command that ends what a container engine started for it. The engine then
    enforces the limits on memory, processes and files, too.
    """
    order = {
        "argv": list(argv),
        "cwd": str(cwd),
        "env": dict(env),
        "clean_up": list(clean_up),
        "success_mark": success_mark and str(success_mark),
        **vars(limits),
    }
    started = time.monotonic()
    control, far_end = socket.socketpair()
    with far_end:
        supervisor = subprocess.Popen(
            [sys.executable, "-P", str(_SUPERVISOR), str(far_end.fileno())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            pass_fds=[far_end.fileno()],
            start_new_session=True,
        )
    # Closing the socket tells the supervisor to clean up; leaving Popen then waits for it.
    with supervisor, control:
        control.sendall(json.dumps(order).encode() + b"\n")
        threading.Thread(target=_feed, args=(supervisor.stdin, stdin), daemon=True).start()
        streams = _Streams(supervisor, control, limits)
        overrun = streams.follow(cancel, stop)
        ending = control.makefile("rb").readline()
    stdout, stderr = (capture.value() for capture in streams.captures)
    if cancel.is_set():
        raise Cancelled
    report = json.loads(ending or b'{"exit_code": null, "limit": null}')
    exit_code = report["exit_code"]
    limit = (overrun if exit_code is None else None) or report["limit"]
    if exit_code is None and limit is None:
        detail = stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise WorkspaceError(f"the process that supervises {argv[0]} ended early. {detail}".strip())
    return Outcome(exit_code, limit, stdout, stderr, time.monotonic() - started)


def _feed(pipe: IO[bytes], data: bytes) -> None:
    # The command may end, and the pipe be closed, before it has read everything.
    with suppress(OSError, ValueError), pipe:
        while data:
            data = data[pipe.write(data) :]


class _Streams:
    def __init__(self, supervisor: subprocess.Popen[bytes], control: socket.socket, limits: Limits):
        self.captures = (_OutputCapture(limits.output_bytes), _OutputCapture(limits.output_bytes))
        self._pipes = (supervisor.stdout, supervisor.stderr)
        self._control = control
        self._limits = limits
        self._started = self._last_heard = time.monotonic()

    def follow(self, cancel: threading.Event, stop: threading.Event) -> Limit | None:
        """Read until the supervisor has finished. Returns why it was told to, if it was."""
        overrun: Limit | None = None
        with selectors.DefaultSelector() as selector:
            selector.register(self._control, selectors.EVENT_READ)
            for pipe, capture in zip(self._pipes, self.captures, strict=True):
                assert pipe is not None
                selector.register(pipe, selectors.EVENT_READ, capture)
            while not self._read_ready(selector):
                overrun = overrun or ("stop" if stop.is_set() else self._overrun())
                if overrun or cancel.is_set():
                    with suppress(OSError):
                        self._control.shutdown(socket.SHUT_WR)
        return overrun

    def _read_ready(self, selector: selectors.BaseSelector) -> bool:
        """Read what is waiting. True once the supervisor is done and its pipes are drained."""
        ready = [key for key, _ in selector.select(timeout=0.1)]
        pipes = [key for key in ready if key.data]
        for key in pipes:
            if chunk := os.read(key.fd, MIB):
                key.data.add(chunk)
                self._last_heard = time.monotonic()
            else:
                selector.unregister(key.fileobj)
        return bool(ready) and not pipes

    def _overrun(self) -> Limit | None:
        now, limits = time.monotonic(), self._limits
        if limits.seconds is not None and now - self._started > limits.seconds:
            return "time"
        if limits.silent_seconds is not None and now - self._last_heard > limits.silent_seconds:
            return "silence"
        return None
