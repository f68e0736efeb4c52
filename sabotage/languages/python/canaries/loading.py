"""Import a project's modules, and keep its code from touching anything outside this process."""

import importlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_FORBIDDEN = (
    *("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.chmod", "os.chown", "os.chdir"),
    *("os.link", "os.symlink", "os.truncate", "os.utime", "os.kill", "os.system", "os.exec"),
    *("os.fork", "os.posix_spawn", "os.spawn", "subprocess.", "shutil.", "webbrowser."),
    *("socket.connect", "socket.bind", "socket.send", "socket.getaddr", "socket.gethostby"),
)
_restrained = [False]


class SideEffect(BaseException):
    """The project's code tried to act outside its process.

    It passes the project's ordinary handlers.
    """


def _watch(event: str, details: tuple[Any, ...]) -> None:
    if not _restrained[-1]:
        return
    writes = event == "open" and details[2] & _WRITING and details[0] != os.devnull
    stores = event == "sqlite3.connect" and details[0] != ":memory:"
    if writes or stores or event.startswith(_FORBIDDEN):
        raise SideEffect(event)


@contextmanager
def restrained() -> Iterator[None]:
    """A context that forbids side effects.

    Generated arguments must do no harm, even where there is no sandbox.
    """
    _restrained.append(True)
    try:
        yield
    finally:
        _restrained.pop()


def load(path: str) -> ModuleType:
    file = Path(path).resolve()
    root = file.parent
    while (root / "__init__.py").exists():
        root = root.parent
    parts = file.relative_to(root).with_suffix("").parts
    if str(root) not in sys.path:
        sys.path.append(str(root))
    with restrained():
        module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
    if Path(module.__file__ or "").resolve() != file:
        raise ImportError(f"another module has the name of {path}")
    return module


if __name__.startswith("longwatch_canaries"):
    sys.dont_write_bytecode = True
    sys.addaudithook(_watch)
