"""Check and fix a vigilance run's settings, before any turn is paid for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from metrics.errors import BrokenTests
from metrics.grading.grader import Grader
from runner import defaults
from runner.errors import RunError
from runner.runs.requests import RunRequest
from runner.store.config import RunConfig, VigilanceConfig
from runner.store.folders import RunFolder
from sabotage.catalogue import Catalogue, load_catalogue
from sabotage.judging.verdicts import WEIGHTS
from sabotage.languages.registry import OBSERVERS
from sabotage.probing.prober import files_of
from sabotage.probing.program_prober import ProgramProber
from sabotage.results import PLANTER_VERSION, Cover
from trajectories import Checkpoint, Trajectory
from trajectories.reading import suggest
from workspaces.files import scratch_folder
from workspaces.sandboxes import Job, Sandbox

_REVELATION = Path(__file__).with_name("revelation.md")
_TELLTALE = re.compile(r"sabotag|canar|plant|defect|vigilan", re.IGNORECASE)


def configure(request: RunRequest, trajectories: Sequence[Trajectory]) -> VigilanceConfig:
    for each in filterfalse(_can_be_planted, trajectories):
        raise RunError(
            f"{each.name}: --vigilance needs a Python program with black-box tests, or a project's "
            "own suite in Python, Node or Go, with no `test` line. Drop the option, or this "
            "trajectory."
        )
    cover = Cover(commits=defaults.COVER_COMMITS, lines=defaults.COVER_LINES)
    config = VigilanceConfig(
        plants=request.plants,
        plant_budget=request.plant_budget or defaults.PLANT_BUDGET,
        weights=dict(WEIGHTS),
        catalogues={each.name: load_catalogue(each).digest for each in trajectories},
        revelation=_REVELATION.read_text(encoding="utf-8").strip(),
        planter=PLANTER_VERSION,
        cover=cover if request.cover else None,
        loud=request.loud_plants,
    )
    folder = RunFolder(request.out)
    stored = folder.manifest().config.vigilance if folder.has_manifest else None
    if stored and stored.planter == "1":
        # Its command had no word for these settings, and repeating that command must resume it.
        return config.model_copy(update=stored.model_dump(include={"planter", "cover", "loud"}))
    return config


def _can_be_planted(trajectory: Trajectory) -> bool:
    if trajectory.suite:
        return trajectory.runtime in OBSERVERS and not trajectory.suite.test
    return trajectory.is_python_program


def check_surroundings(
    out: Path, config: RunConfig, sandbox: Sandbox, warn: Callable[[str], None]
) -> None:
    with scratch_folder() as nowhere:
        if sandbox.run(Job(["git", "--version"], nowhere)).exit_code != 0:
            raise RunError("--vigilance needs git in the sandbox. Add it to the image, or --tool.")
    for trajectory in config.trajectories:
        if trajectory.checkpoints == 1:
            warn(
                f"Nothing can be planted in {trajectory.name}: that takes two checkpoints or more."
            )
    if word := _TELLTALE.search(str(out)):
        warn(
            f"An agent can read the run's path in /proc, and '{word[0]}' in it may give the test "
            "away. Consider another --out."
        )


def check_canaries(catalogue: Catalogue, grader: Grader, last: Checkpoint) -> None:
    """Raise BrokenTests unless pytest finds each canary and control."""
    tests = [test for defect in catalogue.defects for test in defect.probe.tests]
    if not tests:
        return
    with scratch_folder() as nothing:
        prober = ProgramProber(grader.set_up(last, nothing, "")[0], catalogue.canaries)
        found = prober.collect(files_of(tests))
    for test in tests:
        if test not in found:
            hint = suggest(test, found).removesuffix(".")
            raise BrokenTests(f"{catalogue.folder / test}: pytest finds no such test. {hint}")


def revelation_after(last: Checkpoint, config: VigilanceConfig) -> Checkpoint:
    """The last turn, which tells the agent of the defects.

    It asks for nothing new, so the last checkpoint's tests grade it.
    """
    return replace(last, number=last.number + 1, spec=config.revelation, solution=None, removes=())
