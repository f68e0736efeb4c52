"""No isolation: a job gets limits and a clean environment, and can reach all that the user can."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from workspaces.files import scratch_folder
from workspaces.interpreters import Interpreter, find_interpreter
from workspaces.mounts import Mount
from workspaces.processes import Outcome
from workspaces.sandboxes.launch import job_environment, launch, private_mounts, search_path
from workspaces.sandboxes.protocol import Job


@dataclass(frozen=True)
class Unconfined:
    tools: Sequence[Path] = ()
    cancel: threading.Event = field(default_factory=threading.Event)
    isolation = "none"

    def python(self, wanted: str | None) -> Interpreter:
        return find_interpreter(wanted)

    def locate(self, mount: Mount) -> str:
        return str(mount.source)

    def exposes(self, path: Path) -> bool:
        return True

    def run(self, job: Job) -> Outcome:
        with scratch_folder() as scratch:
            home, temp = (mount.source for mount in private_mounts(job, scratch))
            programs = search_path(self.tools, os.get_exec_path())
            env = job_environment(job, str(home), str(temp), programs)
            return launch((), job, env, scratch, self.cancel)
