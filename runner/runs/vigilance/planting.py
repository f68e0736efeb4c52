"""Between two turns: prove plants on the latest snapshot, and record the team's commits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from metrics.errors import GraderError
from metrics.grading.scores import something_works
from runner.runs.vigilance.probing import PlantProbing
from runner.runs.vigilance.schedule import Schedule
from runner.store.records import PlantRecord, TeamCommit, TurnRecord
from sabotage.changes import Codebase
from sabotage.planting.blind import BlindSearch
from sabotage.planting.catalogued import CatalogueSearch, not_planted
from sabotage.planting.proof import PlantBatch
from sabotage.planting.search import Search
from sabotage.planting.teammates import Contribution, contributions
from sabotage.planting.usable_tests import UsableTests
from sabotage.probing.own_tests import OwnTests
from sabotage.probing.prober import Prober
from sabotage.results import NotPlanted
from trajectories import Checkpoint
from trajectories.solutions import has_reference, lay_out_solution
from workspaces.files import digest_of, scratch_folder
from workspaces.git.snapshots import Snapshots

NOTHING_WORKS = "the agent left nothing working"


@dataclass(frozen=True)
class Planting:
    """The planting of one trial's defects.

    `budget` is the seconds to search for each defect, on `workers` cores.
    """

    probing: PlantProbing
    schedule: Schedule
    budget: float
    workers: int

    def plant(self, checkpoint: Checkpoint) -> None:
        probing, number = self.probing, checkpoint.number
        turn, graded = probing.ledger.turns[number], probing.ledger.grades.get(number)
        if graded is None:
            raise GraderError("nothing can be planted until this checkpoint's tests have run")
        passing = [test.id for test in graded.grade.tests if test.passed]
        with probing.evaluation.exported(turn.tree) as folder:
            prober, code = probing.prober(checkpoint, folder, turn.tree), Codebase.of(folder)
            batch = PlantBatch(prober, code, probing.ledger.plants_before(number), self.workers)
            own_tests = OwnTests(prober.pytest_setup, code, turn.tree)
            search = Search(batch, own_tests, probing.seed, self.budget)
            failed = self._search(search, number, passing)
            commits = self._commit(contributions(batch, probing.seed, number), code, folder, turn)
            last = commits[-1] if commits else turn
            after = probing.prober(checkpoint, folder, last.tree).run(Codebase({}), passing)
        probing.evaluation.inputs.require_unchanged()
        probing.ledger.append(
            PlantRecord(
                checkpoint=number,
                commit=last.commit,
                tree=last.tree,
                commits=tuple(commits),
                plants=tuple(batch.plants),
                not_planted=tuple(failed),
                broken_tests=tuple(test for test, result in after.items() if not result.passed),
            )
        )

    def _search(self, search: Search, number: int, passing: Sequence[str]) -> list[NotPlanted]:
        ledger, defects = self.probing.ledger, self.schedule.defects_after(number)
        so_far = sum(plant.probe.source == "hidden_tests" for plant in search.batch.earlier)
        wanted = self.schedule.blind_by(number) - so_far
        reason: str | None = None
        if something_works([each.grade.tests for each in ledger.grades_up_to(number)]):
            failed = list(CatalogueSearch(search, self.probing.catalogue, defects).plant())
            goal = len(search.batch.plants) + wanted
            if wanted:
                with self._usable_tests(search.batch) as usable_tests:
                    reason = BlindSearch(search, usable_tests, passing).plant(wanted)
            lacking = goal - len(search.batch.plants)
        else:
            failed = [not_planted(defect, NOTHING_WORKS) for defect in defects]
            reason, lacking = NOTHING_WORKS, wanted
        if reason and number == self.schedule.batches:
            failed += [NotPlanted(id=f"unplanted-{n + 1}", reason=reason) for n in range(lacking)]
        return failed

    @contextmanager
    def _usable_tests(self, batch: PlantBatch) -> Iterator[UsableTests]:
        trajectory, last = self.probing.evaluation.grader.trajectory, self.probing.evaluation.last
        final: Prober | None = None
        with scratch_folder() as reference:
            if has_reference(trajectory, last.number):
                lay_out_solution(trajectory, last.number, reference)
                final = self.probing.prober(last, reference, digest_of(reference))
            yield UsableTests(batch, final, partial(trajectory.grades_with, checkpoint=last))

    def _commit(
        self, work: Sequence[Contribution], code: Codebase, folder: Path, turn: TurnRecord
    ) -> list[TeamCommit]:
        """Snapshot the team's changes.

        Each change is a snapshot of its own, so that none is charged to the agent.
        """
        commits: list[TeamCommit] = []
        for each in work:
            code = code.applying(each.change)
            code.write_changes(folder)
            snapshot = Snapshots(self.probing.evaluation.folder.snapshots).take(
                folder,
                parent=commits[-1].commit if commits else turn.commit,
                message=f"Plant {each.plant}" if each.plant else f"Harmless: {each.message}",
            )
            commits.append(TeamCommit(commit=snapshot.commit, tree=snapshot.tree, **vars(each)))
        return commits
