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
from workspaces.sandboxes.bubblewrap import UNBLOCKING


@dataclass(frozen=True)
class Check:
    """One line of `doctor`.

    `remedy` is None when all is well. Without a `required` thing, no run can be measured.
    `commands` carry the remedy out.
    """

    subject: str
    state: str
    remedy: str | None = None
    required: bool = False
    verdict: str = "missing"
    commands: str | None = None


def examine(*, agents: bool) -> Iterator[Check]:
    """Try the machine. With `agents`, also look for each bundled CLI."""
    yield _git()
    yield _cache()
    problem = why_no_bubblewrap()
    yield _no_sandbox(problem) if problem else Check("sandbox", "bubblewrap works")
    yield _scbench_python()
    if agents:
        yield from (_agent(name, read_yaml(file, Declaration)) for name, file in BUNDLED.items())
    environments = Environments(find_interpreter(None), Unconfined() if problem else Bubblewrap())
    try:
        environments.try_index()
    except WorkspaceError as error:
        remedy = "Check the network, or point UV_DEFAULT_INDEX or pip's index-url at your mirror."
        yield Check("package index", str(error), remedy, required=True)
    else:
        yield Check("package index", "uv can install from it")


def _git() -> Check:
    if program := shutil.which("git"):
        return Check("git", program)
    return Check("git", "not installed", "Install it: apt install git.", required=True)


def _cache() -> Check:
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_root()).close()
    except OSError as error:
        remedy = "Set LONGWATCH_CACHE_DIR to a folder that you can write."
        return Check("cache", f"{cache_root()}: {error.strerror}", remedy, required=True)
    if damaged := damaged_environments():
        state = f"{cache_root()}: {len(damaged)} of its environments are damaged or out of date"
        remedy = "Each is built again when it is next used. Keep cleaners out of this folder."
        return Check("cache", state, remedy)
    return Check("cache", str(cache_root()))


def _agent(name: str, cli: Declaration) -> Check:
    if program := shutil.which(cli.program):
        return Check(name, program)
    return Check(name, f"needed only for --agent {name}", f"Install it: {cli.install}.")


def _no_sandbox(problem: str) -> Check:
    if sys.platform != "linux":
        remedy = "Use a Linux machine or container, or --sandbox none for code that you trust."
        return Check("sandbox", problem, remedy)
    if shutil.which("bwrap") is None:
        return Check(
            "sandbox", problem, "Install it: apt install bubblewrap, or dnf install bubblewrap."
        )
    remedy = "Allow user namespaces, as below."
    return Check("sandbox", problem, remedy, verdict="blocked", commands=UNBLOCKING)


def _scbench_python() -> Check:
    python = find_interpreter(PYTHON)
    if python.satisfies(PYTHON):
        return Check(f"Python {PYTHON}", str(python.executable))
    state = f"not found, so SlopCodeBench problems run on {python.version}"
    return Check(f"Python {PYTHON}", state, f"Install it: uv python install {PYTHON}.")
