"""The machine's energy counters: NVIDIA's accelerators through NVML, or processors through RAPL."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import pynvml

from runner.store.usage import CounterName
from workspaces.processes import MIB

POWERCAP = Path("/sys/class/powercap")
# What a counter may raise when it is read.
COUNTER_ERRORS = (pynvml.NVMLError, OSError, ValueError)


class CounterReading(NamedTuple):
    """Each device's joules so far, and the MiB in use on all accelerators."""

    joules: list[float]
    memory: int | None


class EnergyCounter(Protocol):
    """Some devices' counters. Each starts again from nothing once it `wraps_at` so many joules."""

    name: CounterName
    wraps_at: list[float]

    def read(self) -> CounterReading: ...


class _Nvml(EnergyCounter):
    name = "nvml"

    def __init__(self) -> None:
        self._devices = list(
            map(pynvml.nvmlDeviceGetHandleByIndex, range(pynvml.nvmlDeviceGetCount()))
        )
        self.wraps_at = [math.inf] * len(self._devices)

    def read(self) -> CounterReading:
        joules = [pynvml.nvmlDeviceGetTotalEnergyConsumption(each) / 1e3 for each in self._devices]
        # An accelerator that shares the machine's memory reports none of its own.
        with suppress(pynvml.NVMLError):
            used = sum(pynvml.nvmlDeviceGetMemoryInfo(each).used for each in self._devices)
            return CounterReading(joules, used // MIB)
        return CounterReading(joules, None)


class _Rapl(EnergyCounter):
    name = "rapl"

    def __init__(self) -> None:
        # Any other zone is a part of a package, or holds all of them.
        zones = sorted(POWERCAP.glob("intel-rapl:*"))
        self._zones = [z for z in zones if (z / "name").read_bytes().startswith(b"package")]
        self.wraps_at = self._joules("max_energy_range_uj")

    def read(self) -> CounterReading:
        return CounterReading(self._joules("energy_uj"), None)

    def _joules(self, file: str) -> list[float]:
        return [int((zone / file).read_bytes()) / 1e6 for zone in self._zones]


# The first that can be read is taken.
_KINDS: list[type[_Nvml | _Rapl]] = [_Nvml, _Rapl]


@contextmanager
def open_counter() -> Iterator[EnergyCounter | None]:
    """The accelerators' counter if it can be read, or else the processors'."""
    with ExitStack() as stack:
        with suppress(pynvml.NVMLError):
            pynvml.nvmlInit()
            stack.callback(pynvml.nvmlShutdown)
        yield next(filter(None, map(_readable, _KINDS)), None)


def _readable(kind: type[_Nvml | _Rapl]) -> EnergyCounter | None:
    with suppress(*COUNTER_ERRORS):
        if (counter := kind()).read().joules:
            return counter
    return None
