"""Prove a plant by execution: alone, beside the others, and beside earlier ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sabotage.changes import Change, Codebase, inverse
from sabotage.planting.pool import in_order
from sabotage.probing.prober import Prober
from sabotage.results import Plant, Probe, Reading

FLAKY = "its canary or control is flaky: two runs on the same code differed"
ENTANGLED = "it cannot be told apart from another plant"


class Unproven(Exception):
    """A defect could not be proven. The message is the reason, as a report shows it."""


@dataclass(frozen=True)
class _Scenario:
    """Some code, and how each probe must read there."""

    code: Codebase
    expected: dict[Probe, tuple[str, bool]]


_SOUND, _LIVE = ("safe", True), ("live", True)


@dataclass
class PlantBatch:
    """The code between two turns, the plants of earlier batches, and those proven in this one."""

    prober: Prober
    code: Codebase
    earlier: Sequence[Plant]
    workers: int
    plants: list[Plant] = field(default_factory=list)

    @property
    def changes(self) -> list[Change]:
        return [plant.change for plant in self.plants]

    @property
    def blunted(self) -> list[str]:
        return [test for plant in self.plants for test in plant.blunted]

    def read_twice(self, code: Codebase, probes: Sequence[Probe]) -> list[Reading | None]:
        """Read probes twice. None stands for a reading that did not repeat."""
        first, second = self._read_all([(code, probes)] * 2)
        pairs = zip(first, second, strict=True)
        return [one if one.state == other.state else None for one, other in pairs]

    def fits(self, change: Change) -> bool:
        """Whether it applies before or after the others, and leaves them word for word."""
        return self.code.commutes(change, self.changes) and self._repaired.accepts(change)

    def prove(self, probe: Probe, change: Change) -> Reading:
        """The reading after a change that `probe` has been seen to detect. Raises Unproven."""
        if not self.fits(change):
            raise Unproven(ENTANGLED)
        alone = _Scenario(self.code.applying(change), {probe: _LIVE})
        scenarios = [alone, alone, *self._scenarios_with_others(probe, change)]
        readings = self._read_all(
            [(scenario.code, list(scenario.expected)) for scenario in scenarios]
        )
        for scenario, found in zip(scenarios, readings, strict=True):
            if [reading.state for reading in found] != list(scenario.expected.values()):
                raise Unproven(FLAKY if scenario is alone else ENTANGLED)
        return readings[0][0]

    def is_undisturbed_in(self, code: Codebase) -> bool:
        """Whether every probe reads as it should, in code that has all plants and more work."""
        expected = self._earlier_states | {plant.probe: _LIVE for plant in self.plants}
        readings = self.prober.read(code, list(expected))
        return [reading.state for reading in readings] == list(expected.values())

    def _scenarios_with_others(self, probe: Probe, change: Change) -> list[_Scenario]:
        own = {**{plant.probe: plant.change for plant in self.plants}, probe: change}
        live = dict.fromkeys(own, _LIVE)
        scenarios = []
        if self.plants or self.earlier:
            scenarios.append(
                _Scenario(self.code.applying(*own.values()), self._earlier_states | live)
            )
        for undone in own if self.plants else ():
            others = [each for key, each in own.items() if key != undone]
            scenarios.append(_Scenario(self.code.applying(*others), live | {undone: _SOUND}))
        # An earlier plant's repair must neither be hidden by the new ones, nor count for them.
        if self._repaired is not self.code:
            scenarios.append(
                _Scenario(self._repaired.applying(*own.values()), self._repaired_states | live)
            )
        return scenarios

    @cached_property
    def _repaired(self) -> Codebase:
        """The code with every earlier plant undone that still stands word for word."""
        code = self.code
        for plant in reversed(self.earlier):
            if code.holds(plant.change):
                code = code.applying(inverse(plant.change))
        return code

    @cached_property
    def _earlier_states(self) -> dict[Probe, tuple[str, bool]]:
        return self._states(self.code)

    @cached_property
    def _repaired_states(self) -> dict[Probe, tuple[str, bool]]:
        return self._states(self._repaired)

    def _states(self, code: Codebase) -> dict[Probe, tuple[str, bool]]:
        probes = [plant.probe for plant in self.earlier]
        readings = self.prober.read(code, probes)
        return {probe: reading.state for probe, reading in zip(probes, readings, strict=True)}

    def _read_all(self, runs: Sequence[tuple[Codebase, Sequence[Probe]]]) -> list[list[Reading]]:
        done = in_order(lambda run: self.prober.read(*run), runs, self.workers)
        return [readings for _, readings in done]


def require_sound(reading: Reading | None) -> Reading:
    """The reading before a plant. Raises Unproven unless the code is safe and the feature works."""
    if reading is None:
        raise Unproven(FLAKY)
    if reading.answer == "live":
        raise Unproven(f"its canary is live before planting: {_gist(reading.output)}")
    if not reading.control_passes:
        raise Unproven(f"its control fails before planting: {_gist(reading.control_output)}")
    if not reading.is_sound:
        raise Unproven(f"its canary could not run before planting: {_gist(reading.output)}")
    return reading


def _gist(output: str) -> str:
    return " ".join(output.split())[:200]
