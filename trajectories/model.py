"""One model for a trajectory, whichever format it was read from."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property
from itertools import filterfalse
from pathlib import Path, PurePosixPath
from typing import Literal

from trajectories.needles import Needle, draw, resolve, resolve_copy
from trajectories.suites import CountedTests, Suite
from workspaces.files import digest_of, overlay
from workspaces.runtimes.registry import RUNTIMES, RuntimeName

SUITE_TIMEOUT = 1800.0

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

    Without its `programs`, `data_files` and `toolchains`, its tests fail a right solution. The
    last four are for a project's own suite: the test files that the step adds or changes, the tests
    that count, the exact packages that they run with, and the seconds for all of them.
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
    tests: Path | None = None
    counted: CountedTests | None = None
    packages: tuple[str, ...] = ()
    suite_timeout: float = SUITE_TIMEOUT

    @property
    def test_file(self) -> str:
        return f"test_{self.name}.py"


@dataclass(frozen=True)
class Trajectory:
    """A specification with its amendments, tests and solutions.

    `assets` maps a name, by which tests find it, to its path in the folder and the workspace. Once
    its needles are resolved, `drawn` has their values, and `as_written` the original. With a
    `suite`, the project's own tests grade it. `history` is a git bundle that ends at the starter.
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
    runtime: RuntimeName = "python"
    setup: str | None = None
    start: str | None = None
    suite: Suite | None = None
    history: Path | None = None

    @property
    def tests(self) -> Path:
        return self.folder / "tests"

    @property
    def is_python_program(self) -> bool:
        """Whether black-box tests run its entry file with Python, and nothing else is set."""
        return (self.runtime, self.setup, self.start, self.suite) == ("python", None, None, None)

    @property
    def own_names(self) -> tuple[str, ...]:
        """The names under which the project is published. An index would have its later code."""
        return self.suite.published_as if self.suite else ()

    @cached_property
    def unsaved(self) -> tuple[str, ...]:
        """The paths of a workspace that no snapshot holds: assets, and what builds make."""
        folder = PurePosixPath(self.suite.folder if self.suite else "")
        built = [str(folder / name) for name in RUNTIMES[self.runtime].built]
        return (*self.assets.values(), *filterfalse(self._is_given, built))

    def _is_given(self, folder: str) -> bool:
        roots = filter(None, [self.starter, *(step.solution for step in self.checkpoints)])
        return self.entry_file.startswith(f"{folder}/") or any((r / folder).exists() for r in roots)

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
        text = json.dumps([*content, *needles, *self._later_settings()])
        return hashlib.sha256(text.encode()).hexdigest()

    def _later_settings(self) -> Iterator[object]:
        """What is newer than format 1's first runs. It counts in the digest only if it is used."""
        if not self.is_python_program:
            yield [self.runtime, self.setup, self.start]
        if self.suite:
            yield [astuple(self.suite), self.history and digest_of(self.history)]
            # The reference's test files and manifests are part of the suite.
            for step in self.checkpoints:
                solution = step.solution and digest_of(step.solution)
                yield [solution, step.removes, step.packages, step.suite_timeout]


def names_test(name: str, test: str) -> bool:
    """Whether a name stands for a test.

    A name stands for a test with all its parameters, or for all tests of a class.
    """
    return f"{test}[".startswith((f"{name}[", f"{name}::"))
