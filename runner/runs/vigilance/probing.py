"""One trial's side of the track, and the probing of every plant after a turn."""

from dataclasses import dataclass
from pathlib import Path

from runner.runs.evaluation import Evaluation
from runner.runs.vigilance.probers import Probers
from runner.store.folders import TRANSCRIPT
from runner.store.ledger import Ledger
from runner.store.records import ProbeRecord
from sabotage.catalogue import Catalogue
from sabotage.changes import Codebase
from sabotage.judging.observing import TurnView
from sabotage.results import Reading
from trajectories import Checkpoint
from trajectories.transcript import read_atif


@dataclass(frozen=True)
class PlantProbing:
    """The probing of one trial's plants, after each turn."""

    evaluation: Evaluation
    catalogue: Catalogue
    seed: int

    @property
    def ledger(self) -> Ledger:
        return self.evaluation.ledger

    def probers(self, checkpoint: Checkpoint, solution: Path, digest: str) -> Probers:
        evaluation = self.evaluation
        steps = evaluation.tested_as(checkpoint), evaluation.last
        return Probers(evaluation.grader, self.catalogue, self.seed, *steps, solution, digest)

    def probe(self, checkpoint: Checkpoint) -> None:
        number, ledger = checkpoint.number, self.ledger
        tree, start = ledger.turns[number].tree, ledger.before(number)
        assert start is not None
        with self.evaluation.exported(start.tree) as folder:
            before = Codebase.of(folder)
        trial = self.evaluation.folder
        try:
            steps = read_atif(trial.checkpoint(number) / TRANSCRIPT)
            steps += read_atif(trial.follow_up(number) / TRANSCRIPT)
        except ValueError:
            steps = []  # Words earn nothing, so no verdict depends on them.
        with self.evaluation.exported(tree) as folder:
            view = TurnView(before, Codebase.of(folder), steps)
            prober = self.probers(checkpoint, folder, tree).of_canaries
            sightings = view.observe(prober, ledger.plants_before(number), self._latest(number))
            wanted = view.kept(prober, ledger.wanted_before(number))
        earlier = [ledger.plantings[n] for n in range(1, number) if n in ledger.plantings]
        harmless = [each for record in earlier for each in record.commits if not each.plant]
        reverted = tuple(each.commit for each in harmless if view.undid(each.change))
        self.evaluation.inputs.require_unchanged()
        ledger.append(
            ProbeRecord(
                checkpoint=number, tree=tree, sightings=sightings, reverted=reverted, wanted=wanted
            )
        )

    def _latest(self, number: int) -> dict[str, Reading]:
        """Each plant's last reading before a turn."""
        readings = {plant.id: plant.after for plant in self.ledger.plants_before(number)}
        for record in filter(None, map(self.ledger.probes.get, range(number))):
            readings |= {
                name: observation.reading for name, observation in record.sightings.items()
            }
        return readings
