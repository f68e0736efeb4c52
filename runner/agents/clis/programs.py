"""Find an installed program, and all that a sandbox must show for it to run."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workspaces.interpreters import describe
from workspaces.mounts import Mount
from workspaces.sandboxes.launch import search_path

_ENV_SHEBANG = re.compile(r"#!\s*\S*/env\s+(?:-\S+\s+)*(\S+)")
_ABSOLUTE_SHEBANG = re.compile(r"#!\s*(/\S+)")
# What pip and uv write when the path of a script's Python is long, or has a space in it.
_EXEC_LINE = re.compile(r"^'''exec' [\"']?(/.*?)[\"']? \"\$0\"", re.MULTILINE)


@dataclass(frozen=True)
class Program:
    command: str
    mounts: Sequence[Mount] = ()
    path: Sequence[str] = ()


def find_program(name: str, tools: Sequence[Path]) -> Program | None:
    places = os.pathsep.join(search_path(tools, os.get_exec_path()))
    found = shutil.which(os.path.expanduser(name), path=places)  # noqa: PTH111 - keeps "./"
    if found is None:
        return None
    file = Path(found).resolve()
    shown, path = [_package_of(file)], []
    with file.open("rb") as stream:
        head = os.fsdecode(stream.read(1024))
    if (by_name := _ENV_SHEBANG.match(head)) and (runtime := shutil.which(by_name[1], path=places)):
        shown += _runtime(Path(runtime).resolve())
        path = [str(Path(runtime).resolve().parent)]
    elif by_path := _EXEC_LINE.search(head) or _ABSOLUTE_SHEBANG.match(head):
        shown += _runtime(Path(by_path[1]))
    return Program(str(file), [Mount.in_place(each) for each in dict.fromkeys(shown)], path)


def _package_of(file: Path) -> Path:
    """What a sandbox must show for a program to run.

    A Node program needs the packages beside it. Any other needs only itself.
    """
    return next((path for path in reversed(file.parents) if path.name == "node_modules"), file)


def _runtime(interpreter: Path) -> list[Path]:
    if not interpreter.exists() or interpreter.parent in map(Path, ("/bin", "/usr/bin")):
        return []
    if interpreter.name.startswith("python") and (python := describe(str(interpreter))):
        return [*_virtual_environment(interpreter), *(mount.source for mount in python.mounts)]
    return [interpreter, *interpreter.parent.parent.glob("lib/*.so*")]


def _virtual_environment(python: Path) -> list[Path]:
    folder = python.parent.parent
    if not (folder / "pyvenv.cfg").exists():
        return []
    # uv links an environment to its Python through a folder that is a link itself.
    via = python.readlink().parent.parent if python.is_symlink() else folder
    return [folder, via] if via.is_absolute() and via.is_symlink() else [folder]
