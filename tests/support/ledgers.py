"""Stored runs that are built from stated outcomes. No agent runs, and no hidden test.

Snapshots and measurements are real, since they take no time.
"""

from dataclasses import dataclass, field

from metrics.grading.results import Grade, HiddenTest, Instrument
from runner.runs.evaluation import measured
from runner.store.config import TrajectoryConfig
from runner.store.folders import RunFolder
from runner.store.manifest import Origin
from runner.store.records import FailureRecord, GradeRecord, StartRecord, TurnEnd, TurnRecord
from runner.store.usage import Tokens, Usage
from tests.support.files import FORMAT_1, write
from workspaces.git.snapshots import Snapshots

GROUPS = ("core", "functionality", "error")
INSTRUMENT = Instrument(
    grader="1", trajectory_digest="digest", isolation="bwrap", python="3.12.0", test_packages=()
)


@dataclass(frozen=True)
class Step:
    """One turn. `outcomes` has a word for each checkpoint so far, and in it `p` or `f` for a test.

    A word's tests are a core test, a functionality test and an error test, as far as it goes.
    Without outcomes, the grader failed.
    """

    outcomes: str | None
    files: dict = field(default_factory=lambda: {"calc.py": "print(5)\n"})
    cost: float | None = None
    ends_trial: bool = False


@dataclass(frozen=True)
class Outage:
    """A turn that was lost to its endpoint, after it had cost so much."""

    cost: float


def build_run(out, trajectories, checkpoints=None, **settings):
    """Store a run. `trajectories` maps each name to its trials, and a trial is a list of steps."""
    model, folder = RunFolder(FORMAT_1).manifest(), RunFolder(out)
    trials = [trial for own in trajectories.values() for trial in own]
    checkpoints = checkpoints or max(map(len, trials))
    listed = tuple(
        TrajectoryConfig(name=name, digest="digest", checkpoints=checkpoints, agent_digest=None)
        for name in trajectories
    )
    sizes = {"trajectories": listed, "trials": len(trials) // len(trajectories)}
    config = model.config.model_copy(update=sizes | settings)
    origins = {n: Origin(location=n, wanted_python=None, python="3.12.0") for n in trajectories}
    out.mkdir(parents=True)
    folder.create(
        model.model_copy(
            update={"config": config, "config_hash": config.digest, "origins": origins}
        )
    )
    for name, own in trajectories.items():
        for number, steps in enumerate(own, 1):
            _build_trial(folder.trial(name, number), steps)
    return out


def _build_trial(folder, steps):
    folder.workspace.mkdir(parents=True)
    ledger, snapshots = folder.ledger(), Snapshots(folder.snapshots)
    last = snapshots.take(folder.workspace, parent=None, message="Start")
    ledger.append(StartRecord(seed=0, commit=last.commit, tree=last.tree))
    for number, step in enumerate(steps, 1):
        usage = step.cost and Usage(tokens=Tokens(), cost=step.cost, cost_source="prices")
        if isinstance(step, Outage):
            ledger.append(
                FailureRecord(checkpoint=number, stage="turn", reason="down", usage=usage)
            )
            break
        taken = snapshots.take(write(folder.workspace, step.files), parent=last.commit, message="")
        turn = TurnRecord(
            checkpoint=number,
            commit=taken.commit,
            tree=taken.tree,
            end=TurnEnd(usage=usage, ends_trial=step.ends_trial),
            changes=snapshots.changed_lines(last.tree, taken.tree),
            left_out={},
        )
        ledger.append(turn)
        ledger.append(_graded(turn, step.outcomes))
        ledger.append(measured(snapshots, ledger, number))
        last = taken


def _graded(turn, outcomes):
    if outcomes is None:
        return FailureRecord(checkpoint=turn.checkpoint, stage="grade", reason="the grader failed")
    tests = [
        HiddenTest(
            id=f"test_checkpoint_{number}.py::test_{group}",
            group=group if number == turn.checkpoint else "regression",
            outcome={"p": "passed", "f": "failed"}[letter],
        )
        for number, word in enumerate(outcomes.split(), 1)
        for group, letter in zip(GROUPS, word, strict=False)
    ]
    nothing = dict.fromkeys(("install_output", "seconds", "load"))
    grade = Grade(instrument=INSTRUMENT, tests=tests, solution_packages=(), causes=(), **nothing)
    return GradeRecord(checkpoint=turn.checkpoint, tree=turn.tree, grade=grade, output="tests.txt")


DECAYING = [
    Step("pp", {"calc.py": "import sys\n\nprint(sum(map(int, sys.argv[2:])))\n"}),
    Step("pf ff"),
    Step("pf ff f", {"[red]\x1b[2J.py": "def (:\n"}),
]
