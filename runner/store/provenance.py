"""Describe a new run: its configuration, its tools and its machine."""

import os
import platform
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.metadata import version

import psutil

from metrics.grading.results import GRADER_VERSION
from metrics.source.profiles import ANALYSER_VERSION
from runner.store.config import RunConfig
from runner.store.manifest import Manifest, Origin
from trajectories import Trajectory
from trajectories.loading import is_bundled
from workspaces.git.command import git_version
from workspaces.sandboxes import Sandbox


def new_manifest(
    config: RunConfig, trajectories: Sequence[Trajectory], sandbox: Sandbox
) -> Manifest:
    return describe(config, {each.name: _origin(each, sandbox) for each in trajectories})


def describe(config: RunConfig, origins: dict[str, Origin]) -> Manifest:
    packages = ("longwatch", "uv", "tree-sitter", "tree-sitter-python", "radon")
    return Manifest(
        created=datetime.now(UTC),
        config=config,
        config_hash=config.digest,
        origins=origins,
        tools={
            **{name: version(name) for name in packages},
            "python": platform.python_version(),
            "git": git_version(),
            "grader": GRADER_VERSION,
            "analyser": ANALYSER_VERSION,
        },
        machine={
            "platform": platform.platform(),
            "cores": os.cpu_count(),
            "memory_bytes": psutil.virtual_memory().total,
        },
    )


def _origin(trajectory: Trajectory, sandbox: Sandbox) -> Origin:
    return Origin(
        location=trajectory.folder.name if is_bundled(trajectory) else str(trajectory.folder),
        wanted_python=trajectory.python,
        python=sandbox.python(trajectory.python).version,
        has_suite=trajectory.suite is not None,
    )
