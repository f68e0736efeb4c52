"""What every sandbox offers, and what it is asked to run."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from workspaces.interpreters import Interpreter
from workspaces.mounts import Mount
from workspaces.processes import Limits, Outcome

WORKSPACE = "/workspace"


@dataclass(frozen=True)
class Job:
    """One command, with no network. It starts in `workspace`, which it may write.

    Its HOME and TMPDIR are new, unless `private` names a folder in which they outlast it.
    Setting `stop` ends it. The file `success_mark` is made the moment that it exits 0, even if
    Longwatch has just been killed.
    """

    argv: Sequence[str]
    workspace: Path
    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    path: Sequence[str] = ()
    stdin: bytes = b""
    private: Path | None = None
    success_mark: Path | None = None
    stop: threading.Event = field(default_factory=threading.Event)
    limits: Limits = field(default_factory=Limits)


class Sandbox(Protocol):
    """A place where untrusted commands run."""

    @property
    def isolation(self) -> str:
        """The name under which runs record this level of isolation."""

    @property
    def tools(self) -> Sequence[Path]:
        """What the user asked to have shown to every job."""

    @property
    def cancel(self) -> threading.Event:
        """Setting this ends every job, with Cancelled."""

    def python(self, wanted: str | None) -> Interpreter:
        """A Python that jobs can run: the wanted version ("3.12") if there is one."""

    def locate(self, mount: Mount) -> str:
        """The path at which a job finds `mount`."""

    def exposes(self, path: Path) -> bool:
        """Whether every job can read this path of the host, at the same place."""

    def run(self, job: Job) -> Outcome:
        """Run a job and end all its processes. Raises WorkspaceError if the sandbox failed."""
