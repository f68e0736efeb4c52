"""A value that is made at its first use."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Lazy(Generic[T]):
    """A value that is made once, even if a burst of requests all want it at the same moment."""

    def __init__(self, make: Callable[[], T]) -> None:
        self.made: T | None = None
        self._make = make
        self._lock = threading.Lock()

    def get(self) -> T:
        with self._lock:
            if self.made is None:
                self.made = self._make()
            return self.made
