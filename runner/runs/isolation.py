"""Choose the sandbox for a run."""

import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from runner.errors import RunError
from runner.runs.requests import SandboxRequest
from trajectories import Trajectory
from trajectories.loading import LIBRARY
from workspaces import WorkspaceError
from workspaces.files import cache_root
from workspaces.interpreters import find_interpreter
from workspaces.relay.jobs import reaches_relay
from workspaces.runtimes.python.requirements import is_plain
from workspaces.sandboxes import Bubblewrap, Container, Sandbox, Unconfined, why_no_bubblewrap
from workspaces.sandboxes.container import Engine

ENGINES = get_args(Engine)


def secrets_of(run: Path, trajectories: Sequence[Trajectory]) -> list[Path]:
    """The folders that no mount may show."""
    parts = [t.folder / name for t in trajectories for name in ("", "tests", "solutions")]
    published = [copy for each in trajectories for copy in _installed_copies(each)]
    return [run, LIBRARY, cache_root(), *parts, *published]


def _installed_copies(trajectory: Trajectory) -> list[Path]:
    """The project's own packages among those that come with this machine's Pythons."""
    names = {name.replace("-", "_") for name in trajectory.own_names if is_plain(name)}
    if not names:
        return []
    roots = {Path("/usr/lib"), Path("/usr/local/lib")}
    roots.update(mount.source for mount in find_interpreter(trajectory.python).mounts)
    places = [place for root in roots for place in root.glob("python*/*-packages")]
    return [place / name for place in places for name in names if (place / name).is_dir()]


def choose_sandbox(
    request: SandboxRequest,
    *,
    only_own_code: bool,
    secrets: Sequence[Path],
    cancel: threading.Event,
    warn: Callable[[str], None],
) -> Sandbox:
    """The sandbox that was asked for. `only_own_code` says that all it will run is Longwatch's."""
    choice, image, tools = request.sandbox, request.image, request.tools
    if (choice in ENGINES) != (image is not None):
        raise RunError("--image and --sandbox docker or podman go together. Give both, or neither.")
    if choice == "none":
        return Unconfined(tools, cancel)
    for tool in tools:
        if Path(tempfile.gettempdir()).resolve().is_relative_to(tool.resolve()):
            raise RunError(
                f"--tool {tool}: hidden tests are copied here to run. Name a narrower folder."
            )
    if image is not None:
        return _container(
            "docker" if choice == "docker" else "podman", image, tools, secrets, cancel
        )
    problem = why_no_bubblewrap()
    if problem is None:
        return Bubblewrap(tools, secrets, cancel)
    if choice == "auto" and only_own_code:
        warn(f"No sandbox: {problem}. Going on, since all the code to be run ships with Longwatch.")
        return Unconfined(tools, cancel)
    raise RunError(
        f"No sandbox: {problem}. Run `longwatch doctor` to get one, or pass --sandbox none to run "
        "this code with all your own rights."
    )


def _container(
    engine: Engine,
    image: str,
    tools: Sequence[Path],
    secrets: Sequence[Path],
    cancel: threading.Event,
) -> Container:
    try:
        container = Container.of(engine, image, tools, secrets, cancel)
        is_connected = reaches_relay(container)
    except WorkspaceError as error:
        raise RunError(
            f"--image {image}: {error}. Start {engine}, and pull an image with Python in it."
        ) from error
    if not is_connected:
        raise RunError(
            f"--sandbox {engine}: its containers cannot reach a Unix socket of this machine, which "
            "the relay needs. Docker Desktop's cannot. Run Longwatch itself in a Linux container "
            "or machine."
        )
    return container
