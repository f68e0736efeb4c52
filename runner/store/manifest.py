"""The one file that describes a run."""

import json
import os
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import git
import psutil
from pydantic import ValidationError

from metrics.grading.results import GRADER_VERSION, Frozen
from metrics.source.profiles import ANALYSER_VERSION
from runner.config import RunConfig
from runner.errors import RunError
from trajectories import Trajectory
from trajectories.loading import is_bundled
from workspaces.python.interpreters import find_interpreter

FORMAT_VERSION = 1


class Origin(Frozen):
    """A trajectory's bundled name or folder, the Python that it asked for, and the one it got."""

    location: str
    wanted_python: str | None
    python: str


class Manifest(Frozen):
    format_version: int = FORMAT_VERSION
    created: datetime
    config: RunConfig
    config_hash: str
    origins: dict[str, Origin]
    tools: dict[str, str]
    machine: dict[str, str | int | None]


def new_manifest(config: RunConfig, trajectories: Sequence[Trajectory]) -> Manifest:
    packages = ("longwatch", "uv", "tree-sitter", "tree-sitter-python", "radon")
    return Manifest(
        created=datetime.now(UTC),
        config=config,
        config_hash=config.digest,
        origins={trajectory.name: _origin(trajectory) for trajectory in trajectories},
        tools={
            **{name: version(name) for name in packages},
            "python": platform.python_version(),
            "git": ".".join(map(str, git.Git().version_info)),
            "grader": GRADER_VERSION,
            "analyser": ANALYSER_VERSION,
        },
        machine={
            "platform": platform.platform(),
            "cores": os.cpu_count(),
            "memory_bytes": psutil.virtual_memory().total,
        },
    )


def read_manifest(path: Path) -> Manifest:
    try:
        content = json.loads(path.read_bytes())
        found = content["format_version"]
        if found == FORMAT_VERSION:
            return Manifest.model_validate(content)
    except (ValidationError, ValueError, KeyError, TypeError) as error:
        raise RunError(
            f"{path}: this is not a Longwatch manifest, or it is damaged. Name another folder."
        ) from error
    raise RunError(
        f"{path}: this run has format {found}, and this Longwatch reads {FORMAT_VERSION}. "
        "Upgrade Longwatch."
    )


def _origin(trajectory: Trajectory) -> Origin:
    return Origin(
        location=trajectory.folder.name if is_bundled(trajectory) else str(trajectory.folder),
        wanted_python=trajectory.python,
        python=find_interpreter(trajectory.python).version,
    )
