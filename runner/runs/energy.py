"""Measure the energy of a turn whose model is served on this machine."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from runner.runs.energy_counters import COUNTER_ERRORS, EnergyCounter, open_counter
from runner.store.records import TurnEnd
from runner.store.usage import Energy, NoEnergy
from workspaces.files import cache_root, locked
from workspaces.network import is_loopback

_IDLE_SECONDS, _SAMPLE_SECONDS = 2.0, 0.5


@contextmanager
def _counter_for(base_url: str | None) -> Iterator[EnergyCounter | NoEnergy]:
    """The counter that measures an endpoint's model, or the reason why there is none."""
    if base_url is None:
        yield "no_endpoint"
    elif not is_loopback(urlsplit(base_url).hostname or ""):
        yield "remote_endpoint"
    else:
        with open_counter() as counter:
            yield counter or "no_counter"


def why_unmeasurable(base_url: str | None) -> NoEnergy | None:
    with _counter_for(base_url) as found:
        return found if isinstance(found, str) else None


def with_energy(take_turn: Callable[[], TurnEnd], base_url: str | None) -> TurnEnd:
    """Take a turn, and add its energy, or the reason why that is not known."""
    with _counter_for(base_url) as found:
        if isinstance(found, str):
            return take_turn().model_copy(update={"energy": Energy(reason=found)})
        with _among_measured_turns() as was_alone:
            with _Span(found) as idle:
                _stand_idle()
            with _Span(found) as busy:
                end = take_turn()
            energy = _energy(idle, busy) if was_alone() else Energy(reason="turns_overlap")
        return end.model_copy(update={"energy": energy})


def _stand_idle() -> None:
    time.sleep(_IDLE_SECONDS)


class _Span:
    """What a counter counts for a while. It is read often, so that it cannot wrap twice unseen."""

    def __init__(self, counter: EnergyCounter) -> None:
        self.counter, self.joules, self.seconds, self.has_failed = counter, 0.0, 0.0, False
        self.memory: int | None = None
        self._last: list[float] | None = None
        self._over, self._sampler = threading.Event(), threading.Thread(target=self._keep_sampling)

    def __enter__(self) -> "_Span":
        self._began = time.monotonic()
        self._sample()
        self._sampler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        self._sampler.join()
        self._sample()
        self.seconds = time.monotonic() - self._began

    def _keep_sampling(self) -> None:
        while not self._over.wait(_SAMPLE_SECONDS):
            self._sample()

    def _sample(self) -> None:
        try:
            now, memory = self.counter.read()
        except COUNTER_ERRORS:
            self.has_failed = True
            return
        steps = zip(now, self._last or now, self.counter.wraps_at, strict=True)
        self.joules += sum((new - old) % wraps_at for new, old, wraps_at in steps)
        self._last = now
        if memory is not None:
            self.memory = max(memory, self.memory or 0)


def _energy(idle: _Span, busy: _Span) -> Energy:
    # A counter that is reset gives no finite step, and one in a virtual machine may stand still.
    counted = (0 < span.joules < float("inf") and not span.has_failed for span in (idle, busy))
    if not all(counted):
        return Energy(reason="counter_failed")
    return Energy(
        counter=busy.counter.name,
        seconds=round(busy.seconds, 3),
        joules=round(busy.joules, 3),
        idle_watts=round(idle.joules / idle.seconds, 1),
        accelerator_memory=busy.memory,
    )


@contextmanager
def _among_measured_turns() -> Iterator[Callable[[], bool]]:
    """Count as a turn in progress. Gives a test of whether no other has been, in any process.

    Each turn adds a byte to one file, and holds a shared lock on it while it lasts.
    """
    import fcntl

    folder = cache_root() / "energy"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "turns").open("ab", buffering=0) as turns:
        with locked(folder / "lock", wait=True):
            turns.write(b".")
            size, is_first = turns.tell(), True
            try:
                fcntl.flock(turns, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                is_first = False
            fcntl.flock(turns, fcntl.LOCK_SH)
        yield lambda: is_first and os.fstat(turns.fileno()).st_size == size
