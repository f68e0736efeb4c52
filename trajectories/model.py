"""One model for a trajectory, whichever format it was read from."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from trajectories.needles import Needle, draw, resolve, resolve_copy
from workspaces.files import digest_of, overlay

# In any order and several at once; one after another; or that, and with no turn going on.
TestsRun = Literal["in_parallel", "in_order", "alone"]


@dataclass(frozen=True)
class Toolchain:
    """A toolchain that tests need.

    What a program's presence does not show. `check` is a shell line that passes if it works.
    """

    description: str
    check: str


@dataclass(frozen=True)
class Checkpoint:
    """One step of a trajectory.

    Without its `programs`, `data_files` and `toolchains`, its tests fail a right solution.
    """

    number: int
    name: str
    spec: str
    test_timeout: float
    includes_earlier_tests: bool = True
    solution: Path | None = None
    removes: tuple[str, ...] = ()
    programs: tuple[str, ...] = ()
    data_files: tuple[str, ...] = ()
    retires: tuple[str, ...] = ()
    changes_behaviour: bool = True
    toolchains: tuple[Toolchain, ...] = ()

    @property
    def test_file(self) -> str:
        return f"test_{self.name}.py"


@dataclass(frozen=True)
class Trajectory:
    """A specification with its amendments, tests and solutions.

    `assets` maps a name, by which tests find it, to its path in the folder and the workspace. Once
    its needles are resolved, `drawn` has their values, and `as_written` the original.
    """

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
    marker: str | None = None
    not_in_specs: tuple[str, ...] = ()
    tests_run: TestsRun = "alone"
    needles: Mapping[str, Needle] = field(default_factory=dict)
    drawn: Mapping[str, str] = field(default_factory=dict)
    as_written: "Trajectory | None" = field(default=None, repr=False)

    @property
    def tests(self) -> Path:
        return self.folder / "tests"

    def test_files(self, checkpoint: Checkpoint) -> list[str]:
        """The files that grade a checkpoint, oldest first."""
        first = 0 if checkpoint.includes_earlier_tests else checkpoint.number - 1
        return [step.test_file for step in self.checkpoints[first : checkpoint.number]]

    def retired(self, checkpoint: Checkpoint) -> list[str]:
        """The names of the tests that this checkpoint, or an earlier one, has retired."""
        return [name for step in self.checkpoints[: checkpoint.number] for name in step.retires]

    def grades_with(self, test: str, checkpoint: Checkpoint) -> bool:
        """Whether the test of this id is among a checkpoint's."""
        is_retired = any(names_test(name, test) for name in self.retired(checkpoint))
        return not is_retired and test.partition("::")[0] in self.test_files(checkpoint)

    def resolved(self, seed: int, recorded: Mapping[str, str] | None = None) -> "Trajectory":
        """The trajectory as one trial sees it. `recorded` values go before those of the seed."""
        original = self.as_written or self
        values = draw(self.needles, seed) | dict(recorded or {})
        steps = [replace(step, spec=resolve(step.spec, values)) for step in original.checkpoints]
        return replace(original, checkpoints=tuple(steps), drawn=values, as_written=original)

    def lay(self, source: Path, target: Path) -> None:
        """Copy one of its folders over `target`, with the needles resolved."""
        overlay(source, target)
        resolve_copy(source, target, self.drawn)

    @cached_property
    def digest(self) -> str:
        """A hash of all that decides a score, however the YAML and Markdown were saved."""
        if self.as_written:
            return self.as_written.digest
        steps = [
            [step.name, step.spec, step.test_timeout, step.includes_earlier_tests, *step.retires]
            for step in self.checkpoints
        ]
        folders = [self.tests, *(self.folder / path for path in self.assets.values())]
        starter = digest_of(self.starter) if self.starter else None
        settings = [self.format, self.entry_file, self.python, sorted(self.test_dependencies)]
        content = [settings, dict(self.assets), steps, digest_of(*folders), starter]
        needles = [[name, self.needles[name].model_dump()] for name in sorted(self.needles)]
        return hashlib.sha256(json.dumps([*content, *needles]).encode()).hexdigest()


def names_test(name: str, test: str) -> bool:
    """Whether a name stands for a test.

    A name stands for a test with all its parameters, or for all tests of a class.
    """
    return f"{test}[".startswith((f"{name}[", f"{name}::"))
