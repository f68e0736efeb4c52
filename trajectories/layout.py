"""The files that a checkpoint has in both formats."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from trajectories.errors import TrajectoryError
from trajectories.reading import read_text

_LEADING_COMMENT = re.compile(r"\A\s*<!--.*?-->", re.DOTALL)
_SAFE_NAME = re.compile(r"\w[\w .+-]*")


def read_spec(folder: Path, checkpoint: str, marker: str | None = None) -> str:
    """A spec, without any line that holds the marker, or the leading comment with its notes."""
    path = folder / f"{checkpoint}.md"
    if not path.exists():
        raise TrajectoryError(f"{path}: this spec is missing. Write it, or drop the checkpoint.")
    lines = _LEADING_COMMENT.sub("", read_text(path)).split("\n")
    spec = "\n".join(line for line in lines if not (marker and marker in line)).strip()
    if not spec:
        raise TrajectoryError(f"{path}: this spec is empty. Write what the agent should build.")
    return spec


def missing_parts(
    folder: Path, names: Iterable[str], marker: str | None = None, *, has_suite: bool = False
) -> Iterator[str]:
    for name in names:
        try:
            read_spec(folder, name, marker)
        except TrajectoryError as error:
            yield from error.problems
        if not has_suite and not (path := folder / "tests" / f"test_{name}.py").is_file():
            yield f"{path}: these tests are missing. Write them, or drop the checkpoint."


def optional_folder(path: Path) -> Path | None:
    return path if path.is_dir() else None


def checked_name(name: str, file: Path) -> str:
    """The name, if it is valid. A trajectory's name becomes a folder of the run."""
    if not _SAFE_NAME.fullmatch(name):
        raise TrajectoryError(
            f"{file}: '{name}' cannot be a name. Set `name:` to letters, digits, - and _."
        )
    return name
