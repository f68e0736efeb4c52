"""Imported first by each Python of a solution's environment, it logs the files that run.

Tests may start the program with any variables, so it finds the log from where the program stands.
It imports nothing of Longwatch, and nothing that would slow a start.
"""

import os
import sys

# In the workspace, this file has the path of the log.
POINTER = ".evaluation_tests/.executed"
_TEST_RUNNERS = {"pytest", "py.test", "unittest"}


class Hook:
    def __init__(self, root: str, log: str) -> None:
        self._root, self._log = os.path.join(root, ""), log
        self._logged: set[str] = set()
        self._opened: dict[int, set[str]] = {}

    def __call__(self, event: str, arguments: tuple[object, ...]) -> None:
        if event in ("exec", "open", "compile"):
            # Whatever goes wrong here, the program must run as it would have.
            try:
                self._follow(event, *arguments[:2])
            except (OSError, ValueError, RecursionError):
                return

    def _follow(self, event: str, subject: object, name: object = None) -> None:
        if event == "exec":
            self._note(getattr(subject, "co_filename", ""))
        elif event == "open":
            if isinstance(subject, (str, os.PathLike)) and (path := self._inside(subject)):
                self._opened.setdefault(os.stat(path).st_size, set()).add(path)
        elif name == "<string>" and isinstance(subject, bytes):
            # Text that is run has no file's name, so it is known by its content.
            for path in list(self._opened.get(len(subject), ())):
                with open(path, "rb") as file:
                    self._note(path if file.read() == subject else "")

    def _inside(self, name: "str | os.PathLike[str]") -> str:
        path = os.path.abspath(os.fsdecode(name))
        return path if path.startswith(self._root) else ""

    def _note(self, name: str) -> None:
        if name and not name.startswith("<") and name not in self._logged:
            self._logged.add(name)
            if path := self._inside(os.path.realpath(name)):
                with open(self._log, "ab") as log:
                    log.write(os.fsencode(path[len(self._root) :]) + b"\0")


def _workspace(place: str) -> str:
    while not os.path.exists(os.path.join(place, POINTER)):
        if place == (place := os.path.dirname(place)):
            return ""
    return place


def _install() -> None:
    script = sys.argv[0] if getattr(sys, "argv", None) else ""
    # What the project's own tests run is not the program.
    command = getattr(sys, "orig_argv", [])
    module = command[command.index("-m") + 1 :][:1] if "-m" in command and script == "-m" else []
    if _TEST_RUNNERS.intersection([os.path.basename(script), *module]):
        return
    try:
        if root := _workspace(os.path.realpath(script)) or _workspace(os.getcwd()):
            with open(os.path.join(root, POINTER), "rb") as pointer:
                sys.addaudithook(Hook(root, os.fsdecode(pointer.read())))
    except OSError:
        return


if __name__ == "_startup":
    _install()
