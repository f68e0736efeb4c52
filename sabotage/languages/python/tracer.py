"""Copied into a sandbox as `sitecustomize`, it logs the workspace's lines that each test runs.

coverage.py does not fit here: it would have to be installed beside the solution, and it saves on
exit, whereas a server outlives many tests and is then killed. This writes each line as it first
runs in a test. It imports nothing of Longwatch.
"""

import mmap
import os
import sys
import threading
from types import FrameType
from typing import Any

FOLDER = os.path.dirname(__file__)  # noqa: PTH120 - pathlib would slow every process's start


class Tracer:
    def __init__(self) -> None:
        self._log = os.open(f"{FOLDER}/trace", os.O_WRONLY | os.O_APPEND)
        # The plugin keeps the running test's number here, and the workspace's path after it.
        state = mmap.mmap(os.open(f"{FOLDER}/state", os.O_RDWR), 0)
        self._test = memoryview(state)[:4].cast("I")
        self._root = os.fsdecode(state[4:]) + "/"
        self._paths: dict[str, bytes] = {}
        self._seen: set[tuple[int, str, int]] = set()

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        name = frame.f_code.co_filename
        path = self._paths.get(name)
        if path is None:
            path = self._paths[name] = self._path_in_workspace(name)
        return self.on_line if path else None

    def on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        hit = (self._test[0], frame.f_code.co_filename, frame.f_lineno)
        if hit not in self._seen and event == "line":
            self._seen.add(hit)
            os.write(self._log, b"%d %d %s\n" % (hit[0], hit[2], self._paths[hit[1]]))
        return self.on_line

    def _path_in_workspace(self, name: str) -> bytes:
        path = "" if name.startswith("<") else os.path.realpath(name)
        return os.fsencode(path[len(self._root) :]) if path.startswith(self._root) else b""


if __name__ == "sitecustomize":
    on_call = Tracer().on_call
    threading.settrace(on_call)
    sys.settrace(on_call)
