"""Time whole processes, with all their children."""

import os
import subprocess
import time
from datetime import datetime
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def cost_of(*command, cwd=None, env=None):
    """`megabytes` is the peak of the largest process."""
    started = time.monotonic()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        list(map(str, command)), cwd=cwd, env=os.environ | (env or {}), **quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    # scb-check exits 1 whenever it has findings.
    assert process.returncode in (0, 1), command
    wall = time.monotonic() - started
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def side_by_side(rounds, *runs):
    """The median cost of each of some callables, which take turns."""
    costs = [[run() for run in runs] for _ in range(rounds)]
    return [Cost(*map(median, zip(*own, strict=True))) for own in zip(*costs, strict=True)]


def ledger_times(lines):
    return [datetime.fromisoformat(line["at"]).timestamp() for line in lines]
