"""The checks of `doctor`: a try at each thing that Longwatch needs from the machine."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass

from runner.agents.clis.declaration import BUNDLED, Declaration
from trajectories.scbench import PYTHON
from trajectories.yaml_file import read_yaml
from workspaces import WorkspaceError
from workspaces.files import cache_root
from workspaces.interpreters import find_interpreter
from workspaces.runtimes.cache import damaged_environments
from workspaces.runtimes.python.environments import Environments
from workspaces.sandboxes import Bubblewrap, Unconfined, why_no_bubblewrap


@dataclass(frozen=True)
class MachineCheck:
    """One line of `doctor`.

    `remedy` is None when all is well. Without a `required` thing, no run can be measured.
    """

    subject: str
    state: str
    remedy: str | None = None
    required: bool = False


def examine() -> Iterator[MachineCheck]:
    yield _git()
    yield _cache()
    problem = why_no_bubblewrap()
    yield MachineCheck("sandbox", problem or "bubblewrap works", problem and _sandbox_remedy())
    yield _scbench_python()
    yield from (_agent(name, read_yaml(file, Declaration)) for name, file in BUNDLED.items())
    environments = Environments(find_interpreter(None), Unconfined() if problem else Bubblewrap())
    try:
        environments.try_index()
    except WorkspaceError as error:
        remedy = "Check the network, or point UV_DEFAULT_INDEX or pip's index-url at your mirror."
        yield MachineCheck("package index", str(error), remedy, required=True)
    else:
        yield MachineCheck("package index", "uv can install from it")


def _git() -> MachineCheck:
    if program := shutil.which("git"):
        return MachineCheck("git", program)
    return MachineCheck("git", "not installed", "Install it: apt install git.", required=True)


def _cache() -> MachineCheck:
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_root()).close()
    except OSError as error:
        remedy = "Set LONGWATCH_CACHE_DIR to a folder that you can write."
        return MachineCheck("cache", f"{cache_root()}: {error.strerror}", remedy, required=True)
    if damaged := damaged_environments():
        state = f"{cache_root()}: {len(damaged)} of its environments are damaged or out of date"
        remedy = "Each is built again when it is next used. Keep cleaners out of this folder."
        return MachineCheck("cache", state, remedy)
    return MachineCheck("cache", str(cache_root()))


def _agent(name: str, cli: Declaration) -> MachineCheck:
    if program := shutil.which(cli.program):
        return MachineCheck(name, program)
    return MachineCheck(name, f"needed only for --agent {name}", f"Install it: {cli.install}.")


def _sandbox_remedy() -> str:
    if sys.platform != "linux":
        return "Use --sandbox docker or podman, or --sandbox none for code that you trust."
    if shutil.which("bwrap") is None:
        return "Install it: apt install bubblewrap, or dnf install bubblewrap."
    return (
        "Allow unprivileged user namespaces. On Ubuntu 24.04 and later, load an AppArmor profile "
        "for bwrap; in a container, lift the seccomp and AppArmor profiles that forbid them."
    )


def _scbench_python() -> MachineCheck:
    python = find_interpreter(PYTHON)
    if python.satisfies(PYTHON):
        return MachineCheck(f"Python {PYTHON}", str(python.executable))
    state = f"not found, so SlopCodeBench problems run on {python.version}"
    return MachineCheck(f"Python {PYTHON}", state, f"Install it: uv python install {PYTHON}.")
