"""How much a dry run takes each metric to vary: as the plan says, as a pilot shows, or a guess."""

from dataclasses import dataclass

from metrics.stats.power import Variation
from metrics.wording import counted
from runner.errors import RunError
from runner.plans.pilot import Pilot
from runner.plans.plan import Plan
from runner.scoring.metrics import METRICS, UNITS

# Of a scale that has two ends: each standard deviation, and a difference worth finding.
_GUESS = 0.1
# From fewer, the power is often ten points off, or more.
_FEW_TRAJECTORIES = 50


@dataclass(frozen=True)
class Assumptions:
    """What a dry run rests on. A metric with no natural scale, such as a cost, gets no guess."""

    plan: Plan
    primary: str
    pilot: Pilot | None

    def variation(self, metric: str) -> Variation | None:
        shown = self._shown(metric)
        defaults = (shown.between, shown.within) if shown else (_guess(metric),) * 2
        stated = self._stated_variation() if metric == self.primary else (None, None)
        between, within = (
            own if own is not None else d for own, d in zip(stated, defaults, strict=True)
        )
        return None if between is None or within is None else Variation(between, within)

    @property
    def difference(self) -> float | None:
        return self._stated("difference") or _guess(self.primary)

    @property
    def in_words(self) -> str:
        unit = UNITS[self.primary]
        if (variation := self.variation(self.primary)) is None:
            lack = (
                "the pilot shows no variation in it"
                if self.pilot
                else "with no natural scale, a guess would mislead"
            )
            return (
                f"Its power for {self.primary} is not known: {lack}. Name a run of two "
                "trajectories or more with --pilot, or set both standard deviations under `assume`."
            )
        between, within = (unit.show(float(f"{each:.3g}")) for each in vars(variation).values())
        return (
            f"This assumes standard deviations of {between} in the difference between "
            f"trajectories, and {within} between one arm's trials. {self._source}"
        )

    @property
    def _source(self) -> str:
        if None not in self._stated_variation():
            return "Those are the plan's own."
        if not (self.pilot and self._shown(self.primary)):
            lack = "The pilot shows no variation, so that" if self.pilot else "That"
            return f"{lack} is a guess. Name a run with --pilot, or set your own under `assume`."
        count = len(self.pilot.control(self.primary))
        doubt = ", and so few give only a rough figure" * (count < _FEW_TRAJECTORIES)
        is_single = all(run.config.trials == 1 for run in self.pilot.runs)
        single = " With one trial each, it cannot show what more trials gain." * is_single
        return f"That is from a pilot of {counted(count, 'trajectory')}{doubt}.{single}"

    def _shown(self, metric: str) -> Variation | None:
        return self.pilot.variation(metric) if self.pilot and metric in METRICS else None

    def _stated_variation(self) -> tuple[float | None, float | None]:
        return self._stated("between_trajectories"), self._stated("between_trials")

    def _stated(self, key: str) -> float | None:
        if (text := getattr(self.plan.file.assume, key)) is None:
            return None
        unit = UNITS[self.primary]
        try:
            value = unit.as_meant(unit.read(text), is_margin=True)
            if value < 0:
                raise ValueError(f"'{text}' is below zero")
        except ValueError as error:
            place = self.plan.document.place(("assume", key))
            raise RunError(
                f"{place}: {key}: {error}. It is in the unit of {self.primary}."
            ) from error
        return value


def _guess(metric: str) -> float | None:
    unit = UNITS[metric]
    return _GUESS * unit.bounds[1] if unit.is_share else None
