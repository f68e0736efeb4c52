"""A folder of mined trajectories, and the work in progress that it keeps out of their sight."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from metrics.errors import MeasureError
from runner.errors import RunError
from runner.mining.project import Project
from runner.mining.results import MinedFile
from runner.mining.writing import MINED_FILE
from workspaces.files import locked, remove

_WORK = ".mining"


@dataclass(frozen=True)
class MinedFolder:
    path: Path

    @property
    def runs(self) -> Path:
        return self.path / _WORK / "runs"

    @property
    def staging(self) -> Path:
        return self.path / _WORK / "staging"

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the folder. If bad input leaves it without a trajectory, it is as it was before."""
        was_there = self.path.exists()
        if was_there and (not self.path.is_dir() or self._strangers()):
            raise RunError(
                f"{self.path}: this holds something that was not mined. Name a new --out."
            )
        self.runs.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(self.path / _WORK / "lock", wait=False))
            except BlockingIOError as error:
                raise RunError(
                    f"{self.path}: another `mine` is at work here. Wait for it."
                ) from error
            try:
                yield
            except RunError:
                if not any(self.path.glob(f"*/{MINED_FILE}")):
                    remove(self.path / _WORK if was_there else self.path)
                raise

    def trajectories(self, project: Project) -> list[MinedFile]:
        """The finished trajectories, which must be of this repository."""
        found = []
        for path in sorted(self.path.glob(f"*/{MINED_FILE}")):
            try:
                mined = MinedFile.model_validate_json(path.read_bytes())
                project.trees.repository.resolve(mined.trajectory.tip)
            except (ValueError, MeasureError) as error:
                raise RunError(
                    f"{path}: this is damaged, or of another repository. Choose a new --out."
                ) from error
            named = mined.trajectory.model_copy(update={"name": path.parent.name})
            found.append(mined.model_copy(update={"trajectory": named}))
        return found

    def _strangers(self) -> bool:
        is_ours = (self.path / _WORK).exists() or any(self.path.glob(f"*/{MINED_FILE}"))
        return not is_ours and any(not each.name.startswith(".") for each in self.path.iterdir())
