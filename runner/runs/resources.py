"""What the trials of one command share: its cores, its endpoints and its results."""

import os
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import NamedTuple

from metrics.grading.results import Grade
from runner.runs.references import ReferenceFootprints

_KEPT_GRADES = 200


class CachedGrade(NamedTuple):
    """A grading that can be reused.

    `place` names the run, the trial and the checkpoint at which it was made.
    """

    grade: Grade
    output: bytes
    place: str


class SharedResources:
    """The cores, endpoints, gradings and reference footprints that trials share.

    `jobs` is how many cores the user gave, and `per_endpoint` how many turns may ask one.
    Once `access_refused` is set, no turn begins.
    """

    def __init__(self, jobs: int = 1, per_endpoint: int | None = None) -> None:
        self._jobs, self._per_endpoint = jobs, per_endpoint
        self._spare = min(jobs, os.cpu_count() or 1)
        self.references = ReferenceFootprints()
        self.access_refused = threading.Event()
        self._lock = threading.Lock()
        self._endpoints: dict[str, threading.Semaphore] = defaultdict(
            lambda: threading.Semaphore(per_endpoint or 1)
        )
        self._grades: OrderedDict[Hashable, CachedGrade] = OrderedDict()

    @property
    def has_room_to_overlap(self) -> bool:
        """Whether each trial can have one core for its agent, and another for its tests."""
        return 2 * self._jobs <= (os.cpu_count() or 1)

    @contextmanager
    def cores(self, *, at_least: int, at_most: int) -> Iterator[int]:
        """Hold some cores.

        A trial takes its one core in any case. A grading borrows those that are idle.
        """
        with self._lock:
            taken = max(at_least, min(at_most, self._spare))
            self._spare -= taken
        try:
            yield taken
        finally:
            with self._lock:
                self._spare += taken

    def turn_at(self, endpoint: str | None) -> AbstractContextManager[object]:
        with self._lock:
            return self._endpoints[endpoint] if endpoint and self._per_endpoint else nullcontext()

    def recall(self, key: Hashable) -> CachedGrade | None:
        with self._lock:
            return self._grades.get(key)

    def remember(self, key: Hashable, graded: CachedGrade) -> None:
        """Keep a grading for reuse.

        A time-out or a failed install may not happen again, so it is never handed on.
        """
        if graded.grade.install_output or any(t.outcome == "timed_out" for t in graded.grade.tests):
            return
        with self._lock:
            self._grades[key] = graded
            if len(self._grades) > _KEPT_GRADES:
                self._grades.popitem(last=False)
