"""Choose the sandbox for a run."""

import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from runner.errors import RunError
from trajectories import Trajectory
from trajectories.loading import LIBRARY
from workspaces.files import cache_root
from workspaces.sandboxes import Bubblewrap, Sandbox, Unconfined, why_no_bubblewrap


def secrets_of(run: Path, trajectories: Sequence[Trajectory]) -> list[Path]:
    """The folders that no mount may show."""
    parts = [t.folder / name for t in trajectories for name in ("", "tests", "solutions")]
    return [run, LIBRARY, cache_root(), *parts]


def choose_sandbox(
    choice: str,
    *,
    only_own_code: bool,
    tools: Sequence[Path],
    secrets: Sequence[Path],
    cancel: threading.Event,
    warn: Callable[[str], None],
) -> Sandbox:
    """`only_own_code` says that all the code to be run ships with Longwatch."""
    if choice == "none":
        return Unconfined(tools, cancel)
    for tool in tools:
        if Path(tempfile.gettempdir()).resolve().is_relative_to(tool.resolve()):
            raise RunError(
                f"--tool {tool}: hidden tests are copied here to run. Name a narrower folder."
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
