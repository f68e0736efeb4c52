"""Longwatch's own format: trajectory.yaml beside specs, tests, starter code and solutions."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema

from trajectories.errors import TrajectoryError
from trajectories.layout import checked_name, missing_parts, optional_folder, read_spec
from trajectories.model import Checkpoint, TestsRun, Trajectory
from trajectories.needles import Needle, undeclared
from trajectories.reading import InnerPath, Package, Seconds, Section, known_format, suggest
from trajectories.yaml_file import read_yaml

FILE_NAME = "trajectory.yaml"

_NUMBER_OR_TEXT = WithJsonSchema({"type": ["number", "string"]})
_OWN_FOLDERS = ("tests", "solutions", "replays")
_TEST_NAME = re.compile(r"test_checkpoint_(\d+)\.py::.+")


def _minor_version(version: str) -> str:
    if not re.fullmatch(r"3\.\d+", version):
        raise ValueError(f"'{version}' must be a version such as 3.12")
    return version


def _test_name(name: str) -> str:
    if not _TEST_NAME.fullmatch(name := name.removeprefix("tests/")):
        raise ValueError(f"'{name}' must name a test, as in test_checkpoint_1.py::test_add")
    return name


class _Step(Section):
    """A checkpoint. The Nth has the files that are named checkpoint_N."""

    title: str = Field(description="A name for the checkpoint, for readers of this file.")
    timeout: Seconds | None = Field(
        default=None, description="Seconds for each test. By default, the trajectory's."
    )
    include_prior_tests: bool = Field(
        default=True, description="Whether the earlier checkpoints' tests run too."
    )
    removes: tuple[InnerPath, ...] = Field(
        default=(), description="Paths that this step of the reference solution deletes."
    )
    changes_behaviour: bool = Field(
        default=True, description="False for a step whose tests the reference before it may pass."
    )
    retires: tuple[Annotated[str, AfterValidator(_test_name)], ...] = Field(
        default=(),
        description="Earlier tests that stop counting, such as test_checkpoint_1.py::test_add.",
    )


class TrajectoryFile(Section):
    """A trajectory.yaml: a specification's checkpoints, and how to test them."""

    format: Annotated[int, AfterValidator(known_format)] = Field(
        description="The version of this file's format: 1."
    )
    name: str | None = Field(
        default=None, description="Its name in runs. By default, the folder's."
    )
    description: str = Field(default="", description="What `longwatch list` says about it.")
    entry_file: InnerPath = Field(description="The Python file that the tests run.")
    python: Annotated[str, AfterValidator(_minor_version), _NUMBER_OR_TEXT] | None = Field(
        default=None, description="A version such as 3.12. By default, Longwatch's own."
    )
    timeout: Seconds = Field(default=30, description="Seconds for each test.")
    test_dependencies: tuple[Package, ...] = Field(
        default=(), description="Packages for the tests, beside pytest. Pin them."
    )
    programs: tuple[str, ...] = Field(
        default=(),
        description="Programs that the tests call. If one is missing, nothing is measured.",
    )
    marker: Annotated[str, Field(min_length=16)] | None = Field(
        default=None,
        description="Text that asks to be kept out of training data. Lines with it stay out of "
        "prompts.",
    )
    not_in_specs: tuple[str, ...] = Field(
        default=(),
        description="Flags and keys in the tests that `check` should not look for in the specs.",
    )
    tests_run: TestsRun = Field(
        default="alone",
        description="Whether tests may run during the next turn (in_order), or side by side too.",
    )
    needles: dict[Annotated[str, Field(pattern=r"^\w+$")], Needle] = Field(
        default_factory=dict,
        description="Values that each trial draws anew, so that a memorised solution fails.",
    )
    checkpoints: tuple[_Step, ...] = Field(
        min_length=1, description="The first specification and each amendment, in order."
    )


def load_native(folder: Path) -> Trajectory:
    file = read_yaml(folder / FILE_NAME, TrajectoryFile)
    names = [f"checkpoint_{number}" for number in range(1, len(file.checkpoints) + 1)]
    if problems := [*missing_parts(folder, names, file.marker), *_problems(folder, file)]:
        raise TrajectoryError(*problems)
    name = unicodedata.normalize("NFC", file.name or folder.name)
    return Trajectory(
        name=checked_name(name, folder / FILE_NAME),
        description=" ".join(file.description.split()),
        folder=folder,
        format="longwatch",
        entry_file=file.entry_file,
        checkpoints=tuple(_checkpoint(folder, file, n, name) for n, name in enumerate(names, 1)),
        python=file.python,
        test_dependencies=file.test_dependencies,
        starter=optional_folder(folder / "starter"),
        marker=file.marker,
        tests_run=file.tests_run,
        not_in_specs=file.not_in_specs,
        needles=file.needles,
    )


def _problems(folder: Path, file: TrajectoryFile) -> Iterator[str]:
    count = len(file.checkpoints)
    if (unlisted := folder / f"checkpoint_{count + 1}.md").exists():
        yield f"{unlisted}: {FILE_NAME} lists only {count} checkpoints. List or remove it."
    for number, step in enumerate(file.checkpoints, 1):
        for test in step.retires:
            if int(_TEST_NAME.sub(r"\1", test)) >= number:
                yield (
                    f"{folder / FILE_NAME}: checkpoint {number} retires {test}, which is no "
                    "earlier test. Retire it at a later checkpoint."
                )
    # Without `needles:`, and in starter code, what looks like a placeholder may be only text.
    parts = [*folder.glob("checkpoint_*.md"), *(folder / name for name in _OWN_FOLDERS)]
    for part in sorted(parts) if file.needles else ():
        for path, line, name in undeclared(part, file.needles):
            yield f"{path}:{line}: there is no needle '{name}'. {suggest(name, file.needles)}"


def _checkpoint(folder: Path, file: TrajectoryFile, number: int, name: str) -> Checkpoint:
    step = file.checkpoints[number - 1]
    return Checkpoint(
        number=number,
        name=name,
        spec=read_spec(folder, name, file.marker),
        test_timeout=step.timeout or file.timeout,
        includes_earlier_tests=step.include_prior_tests,
        solution=optional_folder(folder / "solutions" / name),
        removes=step.removes,
        programs=file.programs,
        retires=step.retires,
        changes_behaviour=step.changes_behaviour,
    )
