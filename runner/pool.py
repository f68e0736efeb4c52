"""Do several things at a time on this machine."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass

from workspaces.errors import Cancelled

MAX_CORES_A_TRIAL = 8


def cores_each(trials: int) -> int:
    """A share of the machine for each of so many trials that run at once."""
    return max(1, min((os.cpu_count() or 1) // trials, MAX_CORES_A_TRIAL))


@dataclass(frozen=True)
class Pool:
    """Threads are enough: a trial spends its time waiting for processes."""

    jobs: int
    cancel: threading.Event

    def run(self, tasks: Sequence[Callable[[], object]]) -> None:
        """Run each task once. If one raises, stop the others, wait for them, and raise that."""
        with ThreadPoolExecutor(self.jobs) as pool:
            try:
                for future in as_completed([pool.submit(task) for task in tasks]):
                    # A task that was stopped is not the cause; another has the error to show.
                    if not isinstance(future.exception(), Cancelled):
                        future.result()
            except BaseException:
                pool.shutdown(wait=False, cancel_futures=True)
                self.cancel.set()
                raise
        if self.cancel.is_set():
            raise Cancelled
