"""A pilot: stored results, from which a dry run learns how much each metric varies."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from metrics.stats.power import Variation, variation_of
from runner.scoring.metrics import METRICS
from runner.scoring.plan import stored_arms
from runner.scoring.stored_run import StoredRun
from runner.store.plans import PlanFolder


@dataclass(frozen=True)
class Pilot:
    """One run, or a plan's arms with the control first."""

    runs: list[StoredRun]

    @classmethod
    def read(cls, path: Path) -> "Pilot":
        if not (folder := PlanFolder(path)).has_manifest:
            return cls([StoredRun(path)])
        arms = stored_arms(path)
        return cls([arms.pop(folder.manifest().terms.control), *arms.values()])

    def variation(self, metric: str) -> Variation | None:
        return variation_of([own for run in self.runs if (own := METRICS[metric].by_trial(run))])

    def control(self, metric: str) -> list[float]:
        """The control's figure in each trajectory."""
        return list(map(fmean, METRICS[metric].by_trial(self.runs[0]).values()))
