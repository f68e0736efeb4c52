"""Copied into a sandbox as `sitecustomize`, it logs the workspace's lines that each test runs.

coverage.py does not fit here: it would have to be installed beside the solution, and it saves on
exit, whereas a server outlives many tests and is then killed. This writes each line as it first
runs in a test, and each message that is logged at any level, or audited.
It imports nothing of Longwatch.
"""

from __future__ import annotations

import functools
import mmap
import os
import sys
import threading
from types import FrameType
from typing import Any

FOLDER = os.path.dirname(__file__)  # noqa: PTH120 - pathlib would slow every process's start


_LOGGING = ("debug", "info", "warning", "error", "log")
# In one test, further calls of a function seldom run a new line, and following them is slow.
_MOST_CALLS = 300


class Tracer:
    def __init__(self) -> None:
        self._log = os.open(f"{FOLDER}/trace", os.O_WRONLY | os.O_APPEND)
        # The plugin keeps the running test's number here, and the workspace's path after it.
        state = mmap.mmap(os.open(f"{FOLDER}/state", os.O_RDWR), 0)
        self._test = memoryview(state)[:4].cast("I")
        self._root = os.fsdecode(state[4:]) + "/"
        self._paths: dict[str, bytes] = {}
        self._seen: set[tuple[int, str, int]] = set()
        self._calls: dict[tuple[int, str, int], int] = {}

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        path = self._paths.get(code.co_filename)
        if path is None:
            path = self._paths[code.co_filename] = self._path_in_workspace(code.co_filename)
        if not path:
            if code.co_name in _LOGGING and frame.f_globals.get("__name__") == "logging":
                self._note_message(frame.f_locals.get("msg"))
            return None
        function = (self._test[0], code.co_filename, code.co_firstlineno)
        calls = self._calls[function] = self._calls.get(function, 0) + 1
        return self.on_line if calls <= _MOST_CALLS else None

    def on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        hit = (self._test[0], frame.f_code.co_filename, frame.f_lineno)
        if hit not in self._seen and event == "line":
            self._seen.add(hit)
            os.write(self._log, b"%d %d %s\n" % (hit[0], hit[2], self._paths[hit[1]]))
        return self.on_line

    def on_audit(self, event: str, arguments: tuple[object, ...]) -> None:
        if not arguments:
            self._note_message(event)

    def _note_message(self, message: object) -> None:
        if isinstance(message, str) and (hit := (0, message, 0)) not in self._seen:
            self._seen.add(hit)
            os.write(self._log, b"0 log %s\n" % message.partition("\n")[0].encode(errors="replace"))

    def _path_in_workspace(self, name: str) -> bytes:
        path = "" if name.startswith("<") else os.path.realpath(name)
        return os.fsencode(path[len(self._root) :]) if path.startswith(self._root) else b""


@functools.lru_cache
def _tracer() -> Tracer:
    tracer = Tracer()
    sys.addaudithook(tracer.on_audit)
    return tracer


def start() -> None:
    threading.settrace(_tracer().on_call)
    sys.settrace(_tracer().on_call)


# pytest's own process begins before there is a state. Its plugin starts the tracer there.
if __name__ == "sitecustomize" and os.access(f"{FOLDER}/state", os.F_OK):
    start()
