"""One model for a trajectory, whichever format it was read from."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from workspaces.files import digest_of


@dataclass(frozen=True)
class Checkpoint:
    """Without its `programs` and `data_files`, its tests would fail any solution."""

    number: int
    name: str
    spec: str
    test_timeout: float
    includes_earlier_tests: bool = True
    solution: Path | None = None
    removes: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    data_files: tuple[str, ...] = ()

    @property
    def test_file(self) -> str:
        return f"test_{self.name}.py"


@dataclass(frozen=True)
class Trajectory:
    """`assets` maps a name, by which tests find it, to its path in the folder and the workspace."""

    name: str
    description: str
    folder: Path
    format: Literal["longwatch", "scbench"]
    entry_file: str
    checkpoints: tuple[Checkpoint, ...]
    python: str | None = None
    test_dependencies: tuple[str, ...] = ()
    starter: Path | None = None
    assets: Mapping[str, str] = field(default_factory=dict)

    @property
    def tests(self) -> Path:
        return self.folder / "tests"

    def test_files(self, checkpoint: Checkpoint) -> list[str]:
        """The files that grade a checkpoint, oldest first."""
        first = 0 if checkpoint.includes_earlier_tests else checkpoint.number - 1
        return [step.test_file for step in self.checkpoints[first : checkpoint.number]]

    @cached_property
    def digest(self) -> str:
        """A hash of all that decides a score, however the YAML and Markdown were saved."""
        steps = [
            [step.name, step.spec, step.test_timeout, step.includes_earlier_tests]
            for step in self.checkpoints
        ]
        folders = [self.tests, *(self.folder / path for path in self.assets.values())]
        starter = digest_of(self.starter) if self.starter else None
        settings = [self.format, self.entry_file, self.python, sorted(self.test_dependencies)]
        content = [settings, dict(self.assets), steps, digest_of(*folders), starter]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()
