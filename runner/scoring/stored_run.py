"""A run's folder, read once for every report that is made of it."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from metrics.grading.results import Instrument
from metrics.stats.looks import Looks
from runner.scoring.rows import build_row
from runner.scoring.run_results import Source, Sources
from runner.scoring.stored_trial import Handoff, StoredTrial
from runner.scoring.vigilance import build_vigilance
from runner.scoring.vigilance_results import Vigilance
from runner.store.config import RunConfig
from runner.store.folders import RunFolder, baseline_folder
from runner.store.ledger import Ledger
from runner.store.manifest import IMPORTED_GRADER
from runner.store.records import TurnEnd

BASELINES = ("null", "spam", "reference")


class StoredRun:
    """A run's folder with its ledgers read."""

    def __init__(self, path: Path) -> None:
        self.folder = RunFolder(path)
        self.manifest = self.folder.manifest()
        self.config: RunConfig = self.manifest.config
        self.trials = list(self._read_trials())
        self.extensions = self.folder.extensions()
        self.rows = [row for trial in self.trials for row in trial.rows]
        self.steps = [row for row in self.rows if not row.revelation]

    @property
    def isolation(self) -> str:
        return self.config.agent_isolation

    @property
    def ends(self) -> list[TurnEnd]:
        """How each of its turns ended."""
        return [end for trial in self.trials for end in trial.ledger.ends]

    @property
    def handoffs(self) -> list[Handoff]:
        return [trial.handoff for trial in self.trials if trial.handoff]

    @property
    def looks(self) -> Looks:
        return Looks([each.measured for each in self.extensions if each.measured])

    @property
    def is_complete(self) -> bool:
        """Whether everything was measured.

        False when a result, a figure or a verdict is missing through no fault of the agent.
        """
        has_verdicts = self.vigilance is None or "not_measured" not in self.vigilance.verdicts
        return has_verdicts and all(
            trial.is_measured
            and trial.ledger.turns.keys() <= trial.ledger.sources.keys()
            and not (trial.lacks_starter and (0, "source") in trial.ledger.failures)
            for trial in self.trials
        )

    @cached_property
    def vigilance(self) -> Vigilance | None:
        ledgers = {(each.trajectory, each.number): each.ledger for each in self.trials}
        return build_vigilance(self.config, ledgers)

    @cached_property
    def baselines(self) -> dict[str, "StoredRun"]:
        """Scripted runs of the same tasks: this run's own, or those of the plan that it is in."""
        place = self.folder.path.parent.parent if self.manifest.plan else self.folder.path
        start_from = self.config.set_up.start_from
        paths = {name: baseline_folder(place, name, start_from) for name in BASELINES}
        runs = {
            name: StoredRun(path) for name, path in paths.items() if RunFolder(path).has_manifest
        }
        return {name: run for name, run in runs.items() if run._has_tests_of(self)}

    @property
    def sources(self) -> Sources:
        if self.manifest.imported:
            graders = {each.grader for name in self.names for each in self.instruments(name)}
            tests: Source = "imported" if IMPORTED_GRADER in graders else "measured here"
            return Sources(tests=tests, code="measured here", usage="imported")
        source: Source = (
            "handed in by a vendor" if self.config.agent == "manual" else "measured here"
        )
        return Sources(tests=source, code=source, usage=source)

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.config.trajectories]

    def ledgers(self, trajectory: str) -> list[Ledger]:
        return [trial.ledger for trial in self.trials if trial.trajectory == trajectory]

    def instruments(self, trajectory: str) -> set[Instrument]:
        grades = (each for ledger in self.ledgers(trajectory) for each in ledger.grades.values())
        return {record.grade.instrument for record in grades}

    def _has_tests_of(self, other: "StoredRun") -> bool:
        """Whether both runs were graded with the same tests.

        A run that was regraded with other tests has outlived its baselines.
        """
        return all(
            len({each.trajectory_digest for run in (self, other) for each in run.instruments(name)})
            < 2
            for name in other.names
        )

    def _read_trials(self) -> Iterator[StoredTrial]:
        for trajectory in self.config.trajectories:
            has_suite = self.manifest.origins[trajectory.name].has_suite
            for number in range(1, self.config.trials + 1):
                folder = self.folder.trial(trajectory.name, number)
                ledger, turns = folder.ledger(), range(1, self.config.turns_in(trajectory) + 1)
                rows = [
                    build_row(ledger, trajectory, number, n, has_suite=has_suite) for n in turns
                ]
                yield StoredTrial(trajectory.name, number, folder, ledger, rows)
