"""What every sandbox offers, and what it is asked to run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from workspaces.processes import Limits, Outcome

WORKSPACE = "/workspace"


@dataclass(frozen=True)
class Mount:
    """A file or folder of the host, and where a sandbox that can move it should show it."""

    source: Path
    target: str
    writable: bool = False

    @classmethod
    def in_place(cls, source: Path) -> "Mount":
        return cls(source, str(source))


@dataclass(frozen=True)
class Job:
    """One command. It starts in `workspace`, which it may write, with a fresh HOME and TMPDIR."""

    argv: Sequence[str]
    workspace: Path
    mounts: Sequence[Mount] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    path: Sequence[str] = ()
    stdin: bytes = b""
    network: bool = False
    limits: Limits = field(default_factory=Limits)


class Sandbox(Protocol):
    @property
    def isolation(self) -> str:
        """The name under which runs record this level of isolation."""

    def locate(self, mount: Mount) -> str:
        """The path at which a job finds `mount`."""

    def exposes(self, path: Path) -> bool:
        """Whether every job can read this path of the host, at the same place."""

    def run(self, job: Job) -> Outcome:
        """Run a job and end all its processes. Raises WorkspaceError if the sandbox failed."""
