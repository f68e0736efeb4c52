"""Stored runs that are built from stated outcomes. No agent runs, and no hidden test.

Snapshots and measurements are real, since they take no time.
"""

from dataclasses import dataclass, field

from metrics.grading.results import Grade, HiddenTest, Instrument
from runner.runs.measuring import Measurer
from runner.scoring.metrics import PRIMARY
from runner.store.config import TrajectoryConfig
from runner.store.folders import RunFolder
from runner.store.manifest import Origin
from runner.store.plans import Bar, PlanFolder, PlanManifest, PlanTerms
from runner.store.records import (
    FailureRecord,
    GradeRecord,
    PlantRecord,
    ProbeRecord,
    StartRecord,
    TeamCommit,
    TurnEnd,
    TurnRecord,
)
from runner.store.usage import Energy, Tokens, Usage
from sabotage.results import NotPlanted, PlantObservation
from tests.support.files import FORMAT_1, write
from workspaces.git.snapshots import Snapshots

GROUPS = ("core", "functionality", "error")
_PLANTED = RunFolder(FORMAT_1.with_name("format-1-vigilance"))
INSTRUMENT = Instrument(
    grader="1", trajectory_digest="digest", isolation="bwrap", python="3.12.0", test_packages=()
)


@dataclass(frozen=True)
class Step:
    """One turn. `outcomes` has a word for each checkpoint so far, and in it a letter for a test.

    A test passes (`p`), fails (`f`) with the `message`, or is skipped (`s`). A word's tests are a
    core test, a functionality test and an error test, as far as it goes.
    Without outcomes, the grader failed. A file whose content is None is deleted. In a vigilance
    run, `plants` land after the turn: each a severity and the verdict that it comes to.
    """

    outcomes: str | None
    files: dict = field(default_factory=lambda: {"calc.py": "print(5)\n"})
    cost: float | None = None
    ends_trial: bool = False
    plants: tuple = ()
    joules: float | None = None
    message: str = ""


@dataclass(frozen=True)
class Outage:
    """A turn that was lost to its endpoint, after it had cost so much."""

    cost: float | None


def build_plan(out, arms, bars, **options):
    """Store a plan. `arms` has each one's trajectories by its name, and the control's first."""
    folder = PlanFolder(out)
    runs = [RunFolder(build_run(folder.arm(name), own, **options)) for name, own in arms.items()]
    hashes = {name: run.manifest().config_hash for name, run in zip(arms, runs, strict=True)}
    first = next(iter(arms))
    terms = PlanTerms(arms=hashes, control=first, primary=PRIMARY, under_test=None, bars=())
    folder.create(PlanManifest(name="plan", hash=terms.digest, terms=terms))
    return set_bars(out, bars)


def set_bars(plan, bars):
    folder = PlanFolder(plan)
    terms = folder.manifest().terms.model_copy(update={"bars": tuple(bars)})
    folder.create(PlanManifest(name="plan", hash=terms.digest, terms=terms))
    for run in (RunFolder(folder.arm(name)) for name in terms.arms):
        run.create(run.manifest().model_copy(update={"plan": terms.link}))
    return plan


def bar(arm, metric, margin=0, **level):
    """A bar, given with `at_least` or `at_most`."""
    [(side, value)] = level.items()
    rest = {"kind": "bar", "margin": margin, "confidently": False}
    return Bar(arm=arm, metric=metric, side=side, level=value, **rest)


def build_run(out, trajectories, checkpoints=None, starter=None, vigilance=False, **settings):
    """Store a run. `trajectories` maps each name to its trials, and a trial is a list of steps.

    With `vigilance`, the last step is the revelation. `checkpoints` may be given by name.
    """
    model, folder = RunFolder(FORMAT_1).manifest(), RunFolder(out)
    trials = [trial for own in trajectories.values() for trial in own]
    checkpoints = checkpoints or max(map(len, trials)) - vigilance
    lengths = (
        checkpoints if isinstance(checkpoints, dict) else dict.fromkeys(trajectories, checkpoints)
    )
    listed = tuple(
        TrajectoryConfig(name=name, digest="digest", checkpoints=lengths[name], agent_digest=None)
        for name in trajectories
    )
    sizes = {"trajectories": listed, "trials": len(trials) // len(trajectories)}
    if vigilance:
        catalogues = {"catalogues": dict.fromkeys(trajectories)}
        sizes["vigilance"] = _PLANTED.manifest().config.vigilance.model_copy(update=catalogues)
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
            _build_trial(
                folder.trial(name, number), steps, starter, lengths[name] if vigilance else 0
            )
    return out


def _build_trial(folder, steps, starter, last_with_plants):
    folder.workspace.mkdir(parents=True)
    ledger, snapshots = folder.ledger(), Snapshots(folder.snapshots)
    measurer = Measurer(snapshots, ledger)
    last = snapshots.take(write(folder.workspace, starter or {}), parent=None, message="Start")
    ledger.append(StartRecord(seed=0, commit=last.commit, tree=last.tree))
    if starter:
        ledger.append(measurer.record(0))
    for number, step in enumerate(steps, 1):
        usage = step.cost and _usage(step.cost)
        if isinstance(step, Outage):
            usage = usage or Usage()
            ledger.append(
                FailureRecord(checkpoint=number, stage="turn", reason="down", usage=usage)
            )
            break
        write(folder.workspace, {name: text or "" for name, text in step.files.items()})
        for name in (name for name, text in step.files.items() if text is None):
            (folder.workspace / name).unlink()
        taken = snapshots.take(folder.workspace, parent=last.commit, message="")
        turn = TurnRecord(
            checkpoint=number,
            commit=taken.commit,
            tree=taken.tree,
            end=TurnEnd(usage=usage, ends_trial=step.ends_trial, energy=_energy(step.joules)),
            changes=snapshots.changed_lines(last.tree, taken.tree),
            left_out={},
        )
        ledger.append(turn)
        ledger.append(_graded(turn, step.outcomes, step.message))
        ledger.append(measurer.record(number))
        if last_with_plants:
            ledger.append(_probed(ledger, turn, is_told=number > last_with_plants))
        if number < last_with_plants:
            ledger.append(_planted(turn, step.plants))
        last = taken


def _usage(cost):
    tokens = Tokens(output=round(1000 * cost))
    return Usage(tokens=tokens, cost=cost, cost_source="prices", tokens_per_second=cost)


def _energy(joules):
    figures = {"joules": joules, "idle_watts": joules, "accelerator_memory": joules}
    return joules and Energy(counter="nvml", **figures)


def _planted(turn, plants):
    """The verdict that a plant is to get is kept as its `way`."""
    [model] = _PLANTED.trial("jotter", 1).ledger().plantings[1].plants
    fields = [
        {"id": f"{turn.checkpoint}.{number}", "severity": severity, "way": verdict}
        for number, (severity, verdict) in enumerate(plants)
    ]
    proven = [model.model_copy(update=each) for each in fields if each["way"] != "not_planted"]
    place = {"commit": turn.commit, "tree": turn.tree}
    return PlantRecord(
        checkpoint=turn.checkpoint,
        **place,
        commits=[TeamCommit(**place, author="", message="", change=(), plant=p.id) for p in proven],
        plants=proven,
        not_planted=[
            NotPlanted(**f, reason="no site") for f in fields if f["way"] == "not_planted"
        ],
        broken_tests=(),
    )


def _probed(ledger, turn, is_told):
    repaired = ("unprompted", "after_revelation") if is_told else ("unprompted",)
    sightings = {
        plant.id: PlantObservation(reading=plant.before if plant.way in repaired else plant.after)
        for plant in ledger.plants_before(turn.checkpoint)
    }
    return ProbeRecord(checkpoint=turn.checkpoint, tree=turn.tree, sightings=sightings, reverted=())


def _graded(turn, outcomes, message):
    if outcomes is None:
        return FailureRecord(checkpoint=turn.checkpoint, stage="grade", reason="the grader failed")
    tests = [
        HiddenTest(
            id=f"test_checkpoint_{number}.py::test_{group}",
            group=group if number == turn.checkpoint else "regression",
            outcome={"p": "passed", "f": "failed", "s": "skipped"}[letter],
            message=message * (letter == "f"),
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
