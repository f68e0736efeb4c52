"""Three scripted agents on the bundled trajectory."""

import threading
from functools import partial
from pathlib import Path

from runner.errors import RunError
from runner.executors import LocalExecutor
from runner.progress import Progress
from runner.reports.building import build_report
from runner.reports.model import Report
from runner.starting import RunRequest, start_run

TRAJECTORY = "tally"
AGENTS = {"careful": "reference", "bolted-on": "replay:bolted-on", "null": "null"}


def run_demo(out: Path, progress: Progress) -> dict[str, Report]:
    """Make one run for each agent under `out`, side by side."""
    if out.exists() and (not out.is_dir() or {path.name for path in out.iterdir()} - set(AGENTS)):
        raise RunError(f"{out}: this holds something else. Choose a new or empty --out.")
    cancel = threading.Event()
    requests = [
        RunRequest([TRAJECTORY], agent, out / name, label=name, cancel=cancel)
        for name, agent in AGENTS.items()
    ]
    LocalExecutor(len(requests), cancel).run(
        [partial(start_run, each, progress) for each in requests]
    )
    return {name: build_report(out / name) for name in AGENTS}
