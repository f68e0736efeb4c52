"""Find an installed Python, and make it usable inside a sandbox."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from uv import find_uv_bin

from workspaces.errors import WorkspaceError
from workspaces.mounts import Mount

DESCRIBE = (
    "import json, os, platform, sys;"
    "print(json.dumps([os.path.realpath(getattr(sys, '_base_executable', sys.executable)),"
    "sys.base_prefix, platform.python_version()]))"
)


@dataclass(frozen=True)
class Interpreter:
    """A Python and a uv, by their paths in a job that has `mounts`. `image` is None on the host."""

    executable: Path
    version: str
    uv: Path
    mounts: tuple[Mount, ...]
    image: str | None = None

    def satisfies(self, wanted: str | None) -> bool:
        return wanted is None or f"{self.version}.".startswith(f"{wanted}.")


def uv_program() -> Path:
    return Path(find_uv_bin()).resolve()


def launchers(python: Path | str, uv: Path, folder: Path) -> Mount:
    """Fill `folder` with `python`, `python3` and `uv`, for a job's PATH."""
    folder.mkdir()
    for name, program in (("python", python), ("python3", python), ("uv", uv)):
        # Not links: a virtual environment made through a link would point back at this folder.
        script = f'#!/bin/sh\nexec {shlex.quote(str(program))} "$@"\n'
        (folder / name).write_bytes(os.fsencode(script))
        (folder / name).chmod(0o755)
    return Mount(folder, "/opt/tools")


@cache
def find_interpreter(wanted: str | None) -> Interpreter:
    """The wanted version ("3.12") where the machine has it, otherwise the one Longwatch runs on."""
    own = describe(sys.executable)
    if own is None:
        raise WorkspaceError(f"cannot run {sys.executable}")
    if wanted is None or own.satisfies(wanted):
        return own
    found = (describe(candidate) for candidate in _candidates(wanted))
    return next((python for python in found if python and python.satisfies(wanted)), own)


def _candidates(wanted: str) -> Iterator[str]:
    if on_path := shutil.which(f"python{wanted}"):
        yield on_path
    # A pyenv shim refuses every version but the active one, so look behind it.
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    with suppress(OSError):
        yield from map(str, sorted(pyenv.glob(f"versions/{wanted}*/bin/python"), reverse=True))
    search = ["python", "find", wanted, "--system", "--no-project", "--no-python-downloads"]
    if managed := output_of(str(uv_program()), *search):
        yield managed


def describe(program: str) -> Interpreter | None:
    description = output_of(program, "-I", "-c", DESCRIBE)
    if not description:
        return None
    executable, prefix, version = json.loads(description.splitlines()[-1])
    # Only the parts that Python needs: the prefix itself may be a home folder.
    prefixes = dict.fromkeys([Path(prefix).resolve(), Path(prefix)])
    parts = [each / name for each in prefixes for name in ("bin", "lib", "lib64", "include")]
    mounts = [Mount.in_place(part) for part in [*parts, uv_program()] if part.exists()]
    return Interpreter(Path(executable), version, uv_program(), tuple(mounts))


def output_of(*argv: str) -> str | None:
    try:
        done = subprocess.run(
            argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.strip()
