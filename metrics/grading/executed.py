"""Which of a solution's files ran in a grading, although their names make them no source."""

import os
from pathlib import Path

from metrics.grading import execution_hook
from metrics.source.profiles import WORKSPACE
from metrics.source.roles import Roles, marked_folders
from workspaces.contents import printable
from workspaces.files import file_stamps
from workspaces.processes import MIB

HOOK = Path(execution_hook.__file__)
LOG = "executed"
_MOST_BYTES = 64 * MIB


def executed_files(log: Path, solution: Path) -> tuple[str, ...]:
    """The files of the `solution` that the log names, and that would not count as source.

    The solution can write to the log, so nothing else is taken from it.
    """
    if log.is_symlink() or not log.is_file():
        return ()
    with log.open("rb") as file:
        ran = set(map(os.fsdecode, set(file.read(_MOST_BYTES).split(b"\0"))))
    paths = file_stamps(solution)
    roles, marked = Roles(WORKSPACE), marked_folders(paths)
    own = sorted(ran & paths.keys(), key=lambda path: path.split("/"))
    return tuple(printable(path) for path in own if roles.of(path, marked) != "source")
