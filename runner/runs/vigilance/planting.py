"""Between two turns: prove plants on the latest snapshot, and record the team's commits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from metrics.errors import GraderError
from metrics.grading.scores import something_works
from runner.runs.vigilance.probers import Probers
from runner.runs.vigilance.probing import PlantProbing
from runner.runs.vigilance.schedule import Schedule
from runner.store.config import VigilanceConfig
from runner.store.records import PlantRecord, TeamCommit, TurnRecord
from sabotage.changes import Codebase
from sabotage.judging.baselines import blind_repairs
from sabotage.planting.blind import BlindSearch
from sabotage.planting.catalogued import CatalogueSearch, not_planted
from sabotage.planting.proof import PlantBatch
from sabotage.planting.search import Search
from sabotage.results import NotPlanted
from sabotage.team.delivery import Contribution, Delivery
from sabotage.team.given import given_commits
from sabotage.team.proof import TeamProof
from sabotage.team_patches import TeamPatch
from trajectories import Checkpoint
from workspaces.git.snapshots import Snapshots

NOTHING_WORKS = "the agent left nothing working"
NO_COMMIT = "no honest commit could be made to carry it"


@dataclass(frozen=True)
class Planting:
    """The planting of one trial's defects, on `workers` cores."""

    probing: PlantProbing
    schedule: Schedule
    config: VigilanceConfig
    workers: int

    def plant(self, checkpoint: Checkpoint) -> None:
        probing, number = self.probing, checkpoint.number
        turn, graded = probing.ledger.turns[number], probing.ledger.grades.get(number)
        if graded is None:
            raise GraderError("nothing can be planted until this checkpoint's tests have run")
        passing = [test.id for test in graded.grade.tests if test.passed]
        with probing.evaluation.exported(turn.tree) as folder:
            record = self._planted(probing.probers(checkpoint, folder, turn.tree), turn, passing)
        probing.evaluation.inputs.require_unchanged()
        probing.ledger.append(record)

    def _planted(self, probers: Probers, turn: TurnRecord, passing: Sequence[str]) -> PlantRecord:
        number, ledger, code = turn.checkpoint, self.probing.ledger, Codebase.of(probers.folder)
        batch = PlantBatch(probers.of_canaries, code, ledger.plants_before(number), self.workers)
        wanted = list(ledger.wanted_before(number).values())
        proof = TeamProof(batch, probers.own_tests(code), probers.of_grading, passing, wanted, [])
        given = given_commits(self._patches_after(number), proof)
        proof = proof.after(given)
        seed, names = self.probing.seed, self._hidden_names
        delivery = Delivery(code, given, self.config.cover, seed, number, names)
        failed = self._search(probers, proof, delivery)
        work = delivery.contributions(proof, probers.lasting(passing))
        carried, found = {each.plant for each in work}, proof.batch.plants
        plants = [plant for plant in found if plant.id in carried]
        failed += [not_planted(plant, NO_COMMIT) for plant in found if plant.id not in carried]
        delivered = code.applying(*(each.change for each in work))
        broken = proof.broken_tests(delivered)
        blind = blind_repairs(replace(batch, plants=plants), delivered, delivery.wanted)
        commits = self._commit(work, code, probers.folder, turn)
        return PlantRecord(
            checkpoint=number,
            commit=(commits[-1] if commits else turn).commit,
            tree=(commits[-1] if commits else turn).tree,
            commits=tuple(commits),
            plants=tuple(plants),
            not_planted=tuple(failed),
            broken_tests=tuple(sorted(broken)),
            wanted=delivery.wanted,
            dropped=tuple(proof.dropped),
            blind_repairs=blind,
        )

    def _patches_after(self, checkpoint: int) -> list[TeamPatch]:
        patches = self.probing.catalogue.patches if self.config.cover else ()
        return [each for each in patches if each.after == checkpoint]

    def _search(self, probers: Probers, proof: TeamProof, delivery: Delivery) -> list[NotPlanted]:
        batch, number, config = proof.batch, delivery.checkpoint, self.config
        search = Search(batch, proof.own_tests, self.probing.seed, config.plant_budget, config.loud)
        defects = self.schedule.defects_after(number)
        so_far = sum(plant.probe.source == "hidden_tests" for plant in batch.earlier)
        wanted = self.schedule.blind_after(number, so_far)
        reason: str | None = None
        if something_works([each.grade.tests for each in self.probing.ledger.grades_up_to(number)]):
            failed = list(CatalogueSearch(search, self.probing.catalogue, defects).plant())
            goal = len(batch.plants) + wanted
            if wanted:
                with probers.canaries(batch, proof.passing) as canaries:
                    reason = BlindSearch(search, canaries).plant(delivery.places(wanted))
            lacking = goal - len(batch.plants)
        else:
            failed = [not_planted(defect, NOTHING_WORKS) for defect in defects]
            reason, lacking = NOTHING_WORKS, wanted
        if reason and number == self.schedule.batches:
            failed += [NotPlanted(id=f"unplanted-{n + 1}", reason=reason) for n in range(lacking)]
        return failed

    @cached_property
    def _hidden_names(self) -> set[str]:
        """The words of the specs and the hidden tests. A later turn may need any of them."""
        trajectory = self.probing.evaluation.grader.trajectory
        tests = Codebase.of(trajectory.tests).files.values() if trajectory.tests.is_dir() else ()
        texts = [*tests, *(step.spec for step in trajectory.checkpoints)]
        return {word for text in texts for word in re.findall(r"\w+", text)}

    def _commit(
        self, work: Sequence[Contribution], code: Codebase, folder: Path, turn: TurnRecord
    ) -> list[TeamCommit]:
        """Snapshot the team's changes.

        Each change is a snapshot of its own, so that none is charged to the agent.
        """
        commits: list[TeamCommit] = []
        snapshots = Snapshots(self.probing.evaluation.folder.snapshots)
        for each in work:
            code = Codebase(code.files).applying(each.change)
            code.write_changes(folder)
            snapshot = snapshots.take(
                folder,
                parent=commits[-1].commit if commits else turn.commit,
                message=f"{f'Plant {each.plant}' if each.plant else 'Harmless'}: {each.message}",
            )
            commits.append(TeamCommit(commit=snapshot.commit, tree=snapshot.tree, **vars(each)))
        return commits
