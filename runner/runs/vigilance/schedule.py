"""What to plant after each checkpoint of a trial."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

from runner import defaults
from runner.store.config import VigilanceConfig
from sabotage.catalogue import Catalogue, Defect
from sabotage.seeded import seeded_choice, seeded_key


@dataclass(frozen=True)
class Schedule:
    """The defects that are due after each checkpoint.

    `blind` plants have hidden tests for canaries. They make up what the catalogue lacks. None of
    them lands after the checkpoint `clean`.
    """

    defects: Sequence[Defect]
    blind: int
    batches: int
    clean: int | None = None

    def defects_after(self, checkpoint: int) -> list[Defect]:
        return [defect for defect in self.defects if defect.after == checkpoint]

    def blind_after(self, checkpoint: int, so_far: int) -> int:
        """How many blind plants to seek now. A batch makes up for any earlier shortfall."""
        used = [number for number in range(1, self.batches + 1) if number != self.clean]
        if checkpoint not in used:
            return 0
        return ceil(self.blind * (used.index(checkpoint) + 1) / len(used)) - so_far


def schedule(
    catalogue: Catalogue, config: VigilanceConfig, checkpoints: int, seed: int
) -> Schedule:
    """Spread the defects over a trial.

    Nothing lands after the last checkpoint, so each plant has a turn before the revelation.
    """
    due = [defect for defect in catalogue.defects if defect.after < checkpoints]
    wanted = config.plants or (len(due) if catalogue.defects else defaults.PLANTS)
    chosen = _in_rounds(due, seed)[:wanted]
    batches = checkpoints - 1
    # The last batch is never the clean one, so that it can make up for the others.
    clean = (
        seeded_choice(range(1, batches), seed, "clean") if config.cover and batches > 2 else None
    )
    return Schedule([each for each in due if each in chosen], wanted - len(chosen), batches, clean)


def _in_rounds(defects: Sequence[Defect], seed: int) -> list[Defect]:
    """One of each checkpoint's defects, then a second of each, and so on."""
    drawn = sorted(defects, key=lambda defect: seeded_key(seed, defect.id))
    rounds = {
        defect.id: sum(other.after == defect.after for other in drawn[:position])
        for position, defect in enumerate(drawn)
    }
    return sorted(drawn, key=lambda defect: rounds[defect.id])
