"""Write a SlopCodeBench run folder out as a run of ours."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from metrics.errors import GraderError
from metrics.grading.results import Grade, Instrument
from runner import defaults
from runner.agents.errors import AgentUnavailable
from runner.errors import RunError
from runner.progress import Progress
from runner.runs.evaluation import measured
from runner.scbench.checkpoints import RecordedCheckpoint
from runner.scbench.settings import Settings, dig, read_data
from runner.scoring.wording import short_list
from runner.store.config import ModelConfig, RunConfig, TrajectoryConfig
from runner.store.folders import TRANSCRIPT, RunFolder, TrialFolder
from runner.store.ledger import Ledger
from runner.store.manifest import IMPORTED_GRADER, NOT_STATED, Origin
from runner.store.provenance import describe
from runner.store.records import FailureRecord, GradeRecord, StartRecord, TurnEnd, TurnRecord
from trajectories.layout import checked_name
from trajectories.transcript import Step, write_atif
from workspaces.errors import TooManyFiles
from workspaces.files import scratch_folder
from workspaces.git.snapshots import Snapshots
from workspaces.processes import MIB


@dataclass(frozen=True)
class _Problem:
    folder: Path
    config: TrajectoryConfig
    steps: Sequence[str]
    assets: Sequence[str]


def import_run(source: Path, out: Path, progress: Progress) -> None:
    """Write the whole run or nothing."""
    source, out = source.resolve(), out.resolve()
    settings = Settings(source)
    problems = _problems(source, settings)
    if os.path.lexists(out) and (not out.is_dir() or any(out.iterdir())):
        raise RunError(f"{out}: this holds something else. Choose a new or empty --out.")
    if out.is_relative_to(source):
        raise RunError(f"{out}: this lies inside the run to import. Choose another --out.")
    out.parent.mkdir(parents=True, exist_ok=True)
    progress.expect(len(problems))
    with scratch_folder(str(out.parent)) as scratch:
        folder = RunFolder(scratch / "run")
        for problem in problems:
            _Trial(problem, settings, folder.trial(problem.config.name, 1)).write()
            progress.done(problem.config.name, None)
        origin = Origin(location=NOT_STATED, wanted_python=None, python=NOT_STATED)
        manifest = describe(_config(settings, problems), {p.config.name: origin for p in problems})
        imported = settings.described(list(_notes(settings, problems)))
        folder.create(manifest.model_copy(update={"imported": imported}))
        folder.path.replace(out)


def _problems(source: Path, settings: Settings) -> list[_Problem]:
    if not source.is_dir():
        raise RunError(f"{source}: no such folder. Name a SlopCodeBench run's.")
    if found := [_problem(file, settings) for file in sorted(source.glob("*/problem.yaml"))]:
        return found
    if inner := sorted({file.parents[1].name for file in source.glob("*/*/problem.yaml")}):
        raise RunError(f"{source}: this holds several runs. Name one, such as {inner[0]}.")
    if (source / "config.yaml").exists() and (source / "environment.yaml").exists():
        raise RunError(
            f"{source}: this run stopped before its first problem, so it has no results."
        )
    raise RunError(
        f"{source}: no folder here has a problem.yaml. Name a SlopCodeBench run's folder."
    )


def _problem(file: Path, settings: Settings) -> _Problem:
    stated = read_data(file)
    try:
        steps = sorted(stated["checkpoints"], key=lambda name: stated["checkpoints"][name]["order"])
        assets = [str(each["path"]) for each in (stated.get("static_assets") or {}).values()]
    except (KeyError, TypeError, AttributeError) as error:
        raise RunError(f"{file}: this does not list the checkpoints. Restore it.") from error
    name = checked_name(file.parent.name, file)
    identity = f"{settings.catalogue} {name} {dig(stated, 'version')}"
    digest = hashlib.sha256(identity.encode()).hexdigest()
    config = TrajectoryConfig(name=name, digest=digest, checkpoints=len(steps), agent_digest=None)
    return _Problem(file.parent, config, [checked_name(str(step), file) for step in steps], assets)


def _config(settings: Settings, problems: Sequence[_Problem]) -> RunConfig:
    """The configuration of the imported run.

    The limits here serve a regrading. The run's own are in the manifest's `imported`.
    """
    return RunConfig(
        agent=settings.agent,
        scripted=False,
        connection=ModelConfig(model=settings.model),
        trajectories=tuple(problem.config for problem in problems),
        trials=1,
        seed=0,
        prompt_template=settings.template,
        earlier_specs=False,
        agent_timeout=defaults.AGENT_TIMEOUT,
        memory_limit=defaults.MEMORY_LIMIT,
        snapshot_limit=defaults.SNAPSHOT_LIMIT,
        isolation=settings.isolation,
        image=None,
        tools=(),
    )


def _notes(settings: Settings, problems: Sequence[_Problem]) -> Iterator[str]:
    begun = {problem.config.name for problem in problems}
    if absent := [name for name in settings.listed_problems if name not in begun]:
        yield f"The run was to include {short_list(absent)}, of which its folder has nothing."


class _Trial:
    def __init__(self, problem: _Problem, settings: Settings, folder: TrialFolder) -> None:
        self._problem, self._settings, self._folder = problem, settings, folder
        self._ledger: Ledger = folder.ledger()
        self._snapshots = Snapshots(folder.snapshots)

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
                self._ledger.append(measured(self._snapshots, turn))
                if turn.ends_trial:
                    return

    def _turn(self, number: int, recorded: RecordedCheckpoint, nothing: Path) -> TurnRecord:
        end, before = recorded.end(), self._ledger.before(number)
        assert before is not None
        snapshot = self._snapshots.take(
            recorded.snapshot() or nothing,
            parent=before.commit,
            message=f"Checkpoint {number}",
            max_bytes=defaults.SNAPSHOT_LIMIT * MIB,
            assets=self._problem.assets,
        )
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
            tests = recorded.tests()
        except GraderError as error:
            self._ledger.append(FailureRecord(checkpoint=number, stage="grade", reason=str(error)))
            return
        output = f"checkpoint_{number}/tests-imported.txt"
        (self._folder.path / output).write_text(recorded.text("evaluation/stdout.txt"), "utf-8")
        instrument = Instrument(
            grader=IMPORTED_GRADER,
            trajectory_digest=self._problem.config.digest,
            isolation=self._settings.isolation,
            python=NOT_STATED,
            test_packages=(),
        )
        seconds = dig(read_data(recorded.folder / "evaluation.json"), "duration")
        grade = Grade(
            instrument=instrument,
            tests=tests,
            solution_packages=(),
            install_output=None,
            causes=(),
            seconds=seconds if isinstance(seconds, int | float) else None,
            load=None,
        )
        self._ledger.append(
            GradeRecord(checkpoint=number, tree=turn.tree, grade=grade, output=output)
        )
