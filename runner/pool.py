"""Do several things at a time on this machine."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from workspaces.errors import Cancelled

MAX_CORES_A_TRIAL = 8
T = TypeVar("T")


def cores_each(trials: int) -> int:
    """A share of the machine for each of so many trials that run at once."""
    return max(1, min((os.cpu_count() or 1) // trials, MAX_CORES_A_TRIAL))


@dataclass(frozen=True)
class Pool:
    """Threads that run tasks. They are enough, as a trial spends its time waiting for processes."""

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


class WorkQueue:
    """Work that is done in the order in which it is added: at once, or on a thread of its own."""

    def __init__(self) -> None:
        self._thread: ThreadPoolExecutor | None = None
        self._added: list[Future[object]] = []

    def add(self, work: Callable[[T], object], item: T) -> None:
        if self._thread:
            self._added.append(self._thread.submit(work, item))
        else:
            work(item)

    @contextmanager
    def in_background(self) -> Iterator[None]:
        """Let `add` return at once. Leaving waits for the work, and raises its first error."""
        with ThreadPoolExecutor(1) as self._thread:
            try:
                yield
            finally:
                self._thread = None
        for future in self._added:
            future.result()
