"""SlopCodeBench problem folders (Orlanski et al., arXiv 2603.24755), read as they are."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from trajectories.errors import TrajectoryError
from trajectories.layout import checked_name, missing_parts, optional_folder, read_spec
from trajectories.model import Checkpoint, Trajectory
from trajectories.reading import InnerPath, Package, Seconds, Section
from trajectories.scbench_needs import DATA_FILES, PROGRAMS, TESTS_RUN, TOOLCHAINS, needed_at
from trajectories.yaml_file import read_yaml

FILE_NAME = "config.yaml"
PYTHON = "3.12"

_ALWAYS_INSTALLED = ("deepdiff", "jsonschema")

_Name = Annotated[str, Field(pattern=r"^\w[\w-]*$")]


class _Asset(Section):
    path: InnerPath
    save_path: Any = None


class _Step(Section):
    order: int
    timeout: Seconds | None = None
    include_prior_tests: bool = True
    version: Any = None
    state: Any = None
    env: Any = None


class _File(Section):
    name: str
    entry_file: InnerPath
    timeout: Seconds
    checkpoints: Annotated[dict[_Name, _Step], Field(min_length=1)]
    test_dependencies: tuple[Package, ...] = ()
    static_assets: dict[_Name, _Asset] = Field(default_factory=dict)
    description: str = ""
    version: Any = None
    category: Any = None
    difficulty: Any = None
    author: Any = None
    tags: Any = None
    inspiration: Any = None
    env: Any = None
    markers: Any = None


def load_scbench(folder: Path) -> Trajectory:
    file = read_yaml(folder / FILE_NAME, _File)
    names = sorted(file.checkpoints, key=lambda name: file.checkpoints[name].order)
    problems = [
        f"{folder / asset.path}: this asset is missing. Restore it, or drop it from {FILE_NAME}."
        for asset in file.static_assets.values()
        if not (folder / asset.path).exists()
    ]
    if problems := [*problems, *missing_parts(folder, names)]:
        raise TrajectoryError(*problems)
    return Trajectory(
        name=checked_name(file.name, folder / FILE_NAME),
        description=" ".join(file.description.split()),
        folder=folder,
        format="scbench",
        entry_file=f"{file.entry_file}.py",
        checkpoints=tuple(_checkpoint(folder, file, n, name) for n, name in enumerate(names, 1)),
        python=PYTHON,
        tests_run=TESTS_RUN.get(file.name, "alone"),
        test_dependencies=(*_ALWAYS_INSTALLED, *file.test_dependencies),
        assets={name: asset.path for name, asset in file.static_assets.items()},
    )


def _checkpoint(folder: Path, file: _File, number: int, name: str) -> Checkpoint:
    step = file.checkpoints[name]
    spec = read_spec(folder, name)
    spec = spec.replace("%%%ENTRYPOINT:entry_file%%%", f"{file.entry_file}.py")
    spec = spec.replace("%%%ENTRYPOINT:entry_command%%%", f"python {file.entry_file}.py")
    return Checkpoint(
        number=number,
        name=name,
        spec=spec,
        test_timeout=step.timeout or file.timeout,
        includes_earlier_tests=step.include_prior_tests,
        solution=optional_folder(folder / "solutions" / name),
        programs=needed_at(number, PROGRAMS.get(file.name, {})),
        data_files=DATA_FILES.get(file.name, ()),
        toolchains=needed_at(number, TOOLCHAINS.get(file.name, {})),
    )
