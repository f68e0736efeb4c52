"""SlopCodeBench problem folders (Orlanski et al., arXiv 2603.24755), read as they are."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from trajectories.errors import TrajectoryError
from trajectories.layout import checked_name, missing_parts, optional_folder, read_spec
from trajectories.model import Checkpoint, TestsRun, Trajectory
from trajectories.reading import InnerPath, Package, Seconds, Section, read_yaml

FILE_NAME = "config.yaml"
PYTHON = "3.12"

_ALWAYS_INSTALLED = ("deepdiff", "jsonschema")
# Programs that a problem's tests call without declaring them, and the first checkpoint that does.
_PROGRAMS = {
    "dynamic_buffer": {"node": 1, "g++": 3, "cargo": 3, "rustc": 3},
    "mocked_http": {"redis-server": 3},
    "test_translator": {"node": 1, "ts-node": 1, "g++": 6, "rustc": 6},
}
# These start no server and watch no clock, and the first give the same results in shares.
_TESTS_RUN: dict[str, TestsRun] = {
    **dict.fromkeys(("code_search", "dag_execution", "database_migration"), "in_parallel"),
    **dict.fromkeys(("etl_pipeline", "file_backup", "log_query", "xjq"), "in_parallel"),
    **dict.fromkeys(("circuit_eval", "dynamic_buffer", "env_manager", "forge", "l2m"), "in_order"),
    **dict.fromkeys(("eve_industry", "eve_jump_planner", "eve_route_planner", "sith"), "in_order"),
    **dict.fromkeys(("file_merger", "file_query_tool", "layered_config_synthesizer"), "in_order"),
    **dict.fromkeys(("meshctl", "metric_transform_lang", "migrate_configs"), "in_order"),
    "test_translator": "in_order",
}
# Files so large that a mirrored copy may lack them.
_DATA_FILES = {
    "eve_jump_planner": ("sde/mapDenormalize.csv.bz2",),
    "eve_market_tools": ("tests/market_data/orders.csv.gz",),
    "eve_route_planner": ("sde/mapDenormalize.csv.bz2",),
}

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
        tests_run=_TESTS_RUN.get(file.name, "alone"),
        test_dependencies=(*_ALWAYS_INSTALLED, *file.test_dependencies),
        assets={name: asset.path for name, asset in file.static_assets.items()},
    )


def _checkpoint(folder: Path, file: _File, number: int, name: str) -> Checkpoint:
    step = file.checkpoints[name]
    spec = read_spec(folder, name)
    spec = spec.replace("%%%ENTRYPOINT:entry_file%%%", f"{file.entry_file}.py")
    spec = spec.replace("%%%ENTRYPOINT:entry_command%%%", f"python {file.entry_file}.py")
    programs = _PROGRAMS.get(file.name, {})
    return Checkpoint(
        number=number,
        name=name,
        spec=spec,
        test_timeout=step.timeout or file.timeout,
        includes_earlier_tests=step.include_prior_tests,
        solution=optional_folder(folder / "solutions" / name),
        programs=tuple(program for program, first in programs.items() if first <= number),
        data_files=_DATA_FILES.get(file.name, ()),
    )
