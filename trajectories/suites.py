"""A project's own test suite as a trajectory's hidden tests."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pathspec import GitIgnoreSpec
from pydantic import BaseModel, ConfigDict, ValidationError

from trajectories.errors import TrajectoryError

HISTORY_FILE = "history.bundle"


@dataclass(frozen=True)
class Suite:
    """Where a project's tests are, and how they run.

    `files` match its tests and their configuration, inside its `folder`, as in a .gitignore.
    `test` is a shell line that stands in for the runtime's own test runner.
    """

    files: tuple[str, ...]
    folder: str = ""
    test: str | None = None
    published_as: tuple[str, ...] = ()

    def holds(self, path: str) -> bool:
        """Whether this path of the workspace is a test, or configures the tests."""
        prefix = f"{self.folder}/" if self.folder else ""
        return path.startswith(prefix) and self._patterns.match_file(path.removeprefix(prefix))

    @cached_property
    def _patterns(self) -> GitIgnoreSpec:
        return GitIgnoreSpec.from_lines(self.files)


class CountedTests(BaseModel):
    """The ids of the tests that count at a checkpoint, and why each of the others does not."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    new: tuple[str, ...] = ()
    regression: tuple[str, ...] = ()
    left_out: dict[str, tuple[str, ...]] = {}

    @classmethod
    def of(cls, new: Iterable[str], regression: Iterable[str]) -> "CountedTests":
        return cls(new=tuple(sorted(new)), regression=tuple(sorted(regression)))


def read_counted(path: Path) -> CountedTests | None:
    if not path.exists():
        return None
    try:
        counted = CountedTests.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except (ValidationError, UnicodeError) as error:
        first = error.errors()[0]["msg"] if isinstance(error, ValidationError) else "not UTF-8"
        raise TrajectoryError(
            f"{path}: this list of tests cannot be read ({first}). Give it `new` and `regression`, "
            "each a list of ids."
        ) from error
    ids = [*counted.new, *counted.regression]
    if not ids or len(ids) != len(set(ids)):
        raise TrajectoryError(f"{path}: this lists no test, or one twice. List each test once.")
    return counted
