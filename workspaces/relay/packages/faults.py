"""The record of what an index has failed to serve."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_ANSWER_SECONDS = 30


class Faults:
    """The paths that are failing. Each counts until it has been answered."""

    def __init__(self) -> None:
        self._reasons: dict[str, str] = {}
        self._waiting_since: dict[object, float] = {}
        self._lock = threading.Lock()

    @property
    def first(self) -> str | None:
        with self._lock:
            reasons = list(self._reasons.values())
            oldest = min(self._waiting_since.values(), default=time.monotonic())
        if time.monotonic() - oldest > _ANSWER_SECONDS:
            reasons.append("it did not answer")
        return reasons[0] if reasons else None

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Mark a wait for the index, since a job can end before a silent one times out."""
        wait = object()
        with self._lock:
            self._waiting_since[wait] = time.monotonic()
        try:
            yield
        finally:
            with self._lock:
                del self._waiting_since[wait]

    def note(self, path: str, reason: str | None) -> None:
        with self._lock:
            self._reasons.pop(path, None)
            if reason:
                self._reasons[path] = reason
