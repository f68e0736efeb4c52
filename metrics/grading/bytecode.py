"""The tests' bytecode, which pytest takes longer to make than a small checkpoint takes to run.

It is kept only from a session in which no solution took part.
"""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from trajectories import Trajectory
from workspaces.files import cache_root, scratch_folder


def bytecode_folder(trajectory: Trajectory, tests_environment: Path) -> Path | None:
    """The cache folder for the tests' bytecode.

    pytest goes by a file's time and size, which two values of a needle can share.
    """
    if trajectory.needles:
        return None
    times = [path.stat().st_mtime for path in sorted(trajectory.tests.glob("*.py"))]
    key = hashlib.sha256(f"{trajectory.digest} {tests_environment.name} {times}".encode())
    return cache_root() / "bytecode" / key.hexdigest()[:32]


def keep(compiled: Path, folder: Path) -> None:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with scratch_folder(str(folder.parent)) as staging:
            for file in compiled.glob("*.pyc"):
                Path(shutil.copy(file, staging)).replace(folder / file.name)
