"""Write one problem of a SlopCodeBench run out as a trial."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from metrics.errors import GraderError
from metrics.grading.results import Grade, Instrument
from runner import defaults
from runner.agents.errors import AgentUnavailable
from runner.runs.measuring import Measurer
from runner.scbench.checkpoints import RecordedCheckpoint
from runner.scbench.settings import Settings, dig, read_data
from runner.store.config import TrajectoryConfig
from runner.store.folders import TRANSCRIPT, TrialFolder
from runner.store.ledger import Ledger
from runner.store.manifest import IMPORTED_GRADER, NOT_STATED
from runner.store.records import (
    FailureRecord,
    FollowUpRecord,
    GradeRecord,
    StartRecord,
    TurnEnd,
    TurnRecord,
)
from trajectories.transcript import Step, write_atif
from workspaces.errors import TooManyFiles
from workspaces.files import scratch_folder
from workspaces.git.snapshots import Snapshot, Snapshots
from workspaces.processes import MIB


@dataclass(frozen=True)
class Problem:
    """One problem of the run. `steps` are the names of its checkpoints, in order."""

    folder: Path
    config: TrajectoryConfig
    steps: Sequence[str]
    assets: Sequence[str]


class ImportedTrial:
    """A trial that is being written from what the harness recorded."""

    def __init__(self, problem: Problem, settings: Settings, folder: TrialFolder) -> None:
        self._problem, self._settings, self._folder = problem, settings, folder
        self._ledger: Ledger = folder.ledger()
        self._snapshots = Snapshots(folder.snapshots)
        self._measurer = Measurer(self._snapshots, self._ledger)

    def write(self) -> None:
        with scratch_folder() as nothing:
            start = self._snapshots.take(nothing, parent=None, message="Start")
            self._ledger.append(StartRecord(seed=0, commit=start.commit, tree=start.tree))
            for number, name in enumerate(self._problem.steps, 1):
                recorded = RecordedCheckpoint(self._problem.folder / name, self._settings)
                try:
                    turn = self._turn(number, recorded, nothing)
                except (AgentUnavailable, TooManyFiles) as error:
                    usage = getattr(error, "usage", None)
                    failure = partial(FailureRecord, checkpoint=number, stage="turn")
                    self._ledger.append(failure(reason=str(error), usage=usage))
                    return
                self._grade(turn, recorded)
                self._ledger.append(self._measurer.record(number))
                self._follow_up(turn, recorded)
                if turn.ends_trial:
                    return

    def _turn(self, number: int, recorded: RecordedCheckpoint, nothing: Path) -> TurnRecord:
        end, before = recorded.end(), self._ledger.before(number)
        assert before is not None
        snapshot = self._take(recorded.snapshot() or nothing, before.commit, f"Checkpoint {number}")
        self._keep_words(number, recorded)
        turn = TurnRecord(
            checkpoint=number,
            commit=snapshot.commit,
            tree=snapshot.tree,
            end=self._under_policy(end, number),
            changes=self._snapshots.changed_lines(before.tree, snapshot.tree),
            left_out=dict(snapshot.left_out),
        )
        self._ledger.append(turn)
        return turn

    def _take(self, code: Path, parent: str, message: str) -> Snapshot:
        limit, assets = defaults.SNAPSHOT_LIMIT * MIB, self._problem.assets
        return self._snapshots.take(
            code, parent=parent, message=message, max_bytes=limit, assets=assets
        )

    def _follow_up(self, turn: TurnRecord, recorded: RecordedCheckpoint) -> None:
        """Record the second turn of a checkpoint. One that left no trace has an unknown cost."""
        after, number = recorded.follow_up, turn.checkpoint
        is_last = number == len(self._problem.steps)
        was_due = self._settings.follows_up(recorded.folder.name, is_last=is_last)
        if not (after.folder.is_dir() or (was_due and not recorded.end().ends_trial)):
            return
        snapshot, grade, strict = Snapshot(turn.commit, turn.tree, {}), None, None
        with suppress(AgentUnavailable, TooManyFiles, GraderError):
            if code := after.snapshot():
                snapshot = self._take(code, turn.commit, f"After checkpoint {number}")
                strict = self._measurer.meter.strict(snapshot.tree)
            grade = self._grade_of(after)
        record = FollowUpRecord(
            checkpoint=number,
            commit=snapshot.commit,
            tree=snapshot.tree,
            end=after.end_by_log(),
            changes=self._snapshots.changed_lines(turn.tree, snapshot.tree),
            grade=grade,
            strict=strict,
        )
        self._ledger.append(record)

    def _under_policy(self, end: TurnEnd, number: int) -> TurnEnd:
        """A turn's end, under the run's pass policy.

        A strict pass policy ends a problem at the agent's first failure.
        """
        summary = dig(read_data(self._problem.folder / "run_info.yaml"), "summary")
        is_last = any(
            dig(summary, "checkpoints", n) == "skipped" for n in self._problem.steps[number:][:1]
        )
        has_failed = self._settings.ends_at_a_failure and dig(summary, "passed_policy") is False
        return end.model_copy(update={"ends_trial": True}) if is_last and has_failed else end

    def _keep_words(self, number: int, recorded: RecordedCheckpoint) -> None:
        records, prompt = self._folder.checkpoint(number), recorded.text("prompt.txt")
        records.mkdir()
        (records / "prompt.md").write_text(prompt, encoding="utf-8")
        agent = {"name": self._settings.agent, "version": self._settings.agent_version}
        steps = [Step("user", prompt), *recorded.log.steps]
        write_atif(records / TRANSCRIPT, steps, agent=agent, final_metrics={}, extra={})

    def _grade(self, turn: TurnRecord, recorded: RecordedCheckpoint) -> None:
        number = turn.checkpoint
        try:
            grade = self._grade_of(recorded)
        except GraderError as error:
            self._ledger.append(FailureRecord(checkpoint=number, stage="grade", reason=str(error)))
            return
        output = f"checkpoint_{number}/tests-imported.txt"
        (self._folder.path / output).write_text(recorded.text("evaluation/stdout.txt"), "utf-8")
        self._ledger.append(
            GradeRecord(checkpoint=number, tree=turn.tree, grade=grade, output=output)
        )

    def _grade_of(self, recorded: RecordedCheckpoint) -> Grade:
        instrument = Instrument(
            grader=IMPORTED_GRADER,
            trajectory_digest=self._problem.config.digest,
            isolation=self._settings.isolation,
            python=NOT_STATED,
            test_packages=(),
        )
        seconds = dig(read_data(recorded.folder / "evaluation.json"), "duration")
        return Grade(
            instrument=instrument,
            tests=recorded.tests(),
            solution_packages=(),
            install_output=None,
            causes=(),
            seconds=seconds if isinstance(seconds, int | float) else None,
            load=None,
        )
