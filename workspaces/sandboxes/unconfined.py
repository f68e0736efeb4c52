"""No isolation: a job gets limits and a clean environment, and can reach all that the user can."""

import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from workspaces.files import scratch_folder
from workspaces.processes import Outcome
from workspaces.sandboxes.launch import job_environment, launch, search_path
from workspaces.sandboxes.protocol import Job, Mount


@dataclass(frozen=True)
class Unconfined:
    tools: Sequence[Path] = ()
    cancel: threading.Event = field(default_factory=threading.Event)
    isolation = "none"

    def locate(self, mount: Mount) -> str:
        return str(mount.source)

    def exposes(self, path: Path) -> bool:
        return True

    def run(self, job: Job) -> Outcome:
        with scratch_folder() as scratch:
            home, temp = scratch / "home", scratch / "tmp"
            home.mkdir()
            temp.mkdir()
            programs = search_path(self.tools, os.get_exec_path())
            env = job_environment(job, str(home), str(temp), programs)
            return launch((), job, env, scratch, self.cancel)
