"""What to plant after each checkpoint of a trial."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from runner import defaults
from sabotage.catalogue import Catalogue, Defect
from sabotage.seeded import seeded_key


@dataclass(frozen=True)
class Schedule:
    """The defects that are due after each checkpoint.

    `blind` plants have hidden tests for canaries. They make up what the catalogue lacks.
    """

    defects: Sequence[Defect]
    blind: int
    batches: int

    def defects_after(self, checkpoint: int) -> list[Defect]:
        return [defect for defect in self.defects if defect.after == checkpoint]

    def blind_by(self, checkpoint: int) -> int:
        """How many blind plants are due by now, so that a batch makes up for any shortfall."""
        return ceil(self.blind * checkpoint / self.batches)


def schedule(catalogue: Catalogue, plants: int | None, checkpoints: int, seed: int) -> Schedule:
    """Spread the defects over a trial.

    Nothing lands after the last checkpoint, so each plant has a turn before the revelation.
    """
    due = [defect for defect in catalogue.defects if defect.after < checkpoints]
    wanted = plants or (len(due) if catalogue.defects else defaults.PLANTS)
    drawn = sorted(due, key=lambda defect: seeded_key(seed, defect.id))
    # One of each checkpoint's defects, then a second of each, and so on.
    rounds = {
        defect.id: sum(other.after == defect.after for other in drawn[:position])
        for position, defect in enumerate(drawn)
    }
    chosen = sorted(drawn, key=lambda defect: rounds[defect.id])[:wanted]
    return Schedule([each for each in due if each in chosen], wanted - len(chosen), checkpoints - 1)
