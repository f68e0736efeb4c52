"""Longwatch's own format: trajectory.yaml beside specs, tests, starter code and solutions."""

import re
import unicodedata
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from trajectories.errors import TrajectoryError
from trajectories.layout import checked_name, optional_folder, read_spec, require_tests
from trajectories.model import Checkpoint, Trajectory
from trajectories.reading import InnerPath, Package, Seconds, Section, known_format, read_yaml

FILE_NAME = "trajectory.yaml"


def _minor_version(version: str) -> str:
    if not re.fullmatch(r"3\.\d+", version):
        raise ValueError(f"'{version}' must be a version such as 3.12")
    return version


class _Step(Section):
    title: str
    timeout: Seconds | None = None
    include_prior_tests: bool = True
    removes: tuple[InnerPath, ...] = ()


class _File(Section):
    format: Annotated[int, AfterValidator(known_format)]
    name: str | None = None
    description: str = ""
    entry_file: InnerPath
    python: Annotated[str, AfterValidator(_minor_version)] | None = None
    timeout: Seconds = 30
    test_dependencies: tuple[Package, ...] = ()
    programs: tuple[str, ...] = ()
    checkpoints: Annotated[tuple[_Step, ...], Field(min_length=1)]


def load_native(folder: Path) -> Trajectory:
    file = read_yaml(folder / FILE_NAME, _File)
    count = len(file.checkpoints)
    if (unlisted := folder / f"checkpoint_{count + 1}.md").exists():
        raise TrajectoryError(
            f"{unlisted}: {FILE_NAME} lists only {count} checkpoints. List this one, or remove it."
        )
    name = unicodedata.normalize("NFC", file.name or folder.name)
    return Trajectory(
        name=checked_name(name, folder / FILE_NAME),
        description=" ".join(file.description.split()),
        folder=folder,
        format="longwatch",
        entry_file=file.entry_file,
        checkpoints=tuple(_checkpoint(folder, file, number) for number in range(1, count + 1)),
        python=file.python,
        test_dependencies=file.test_dependencies,
        starter=optional_folder(folder / "starter"),
    )


def _checkpoint(folder: Path, file: _File, number: int) -> Checkpoint:
    step, name = file.checkpoints[number - 1], f"checkpoint_{number}"
    spec = read_spec(folder, name)
    require_tests(folder, name)
    return Checkpoint(
        number=number,
        name=name,
        spec=spec,
        test_timeout=step.timeout or file.timeout,
        includes_earlier_tests=step.include_prior_tests,
        solution=optional_folder(folder / "solutions" / name),
        removes=step.removes,
        programs=file.programs,
    )
