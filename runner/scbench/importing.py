"""Write a SlopCodeBench run folder out as a run of ours."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from metrics.wording import short_list
from runner import defaults
from runner.errors import RunError
from runner.progress import Progress
from runner.scbench.settings import Settings, dig, read_data
from runner.scbench.trials import ImportedTrial, Problem
from runner.store.config import ModelConfig, RunConfig, TrajectoryConfig
from runner.store.folders import RunFolder
from runner.store.manifest import NOT_STATED, Origin
from runner.store.provenance import describe
from trajectories.layout import checked_name
from workspaces.files import scratch_folder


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
            ImportedTrial(problem, settings, folder.trial(problem.config.name, 1)).write()
            progress.done(problem.config.name, None)
        origin = Origin(location=NOT_STATED, wanted_python=None, python=NOT_STATED)
        manifest = describe(_config(settings, problems), {p.config.name: origin for p in problems})
        imported = settings.described(list(_notes(settings, problems)))
        folder.create(manifest.model_copy(update={"imported": imported}))
        folder.path.replace(out)


def _problems(source: Path, settings: Settings) -> list[Problem]:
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


def _problem(file: Path, settings: Settings) -> Problem:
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
    return Problem(file.parent, config, [checked_name(str(step), file) for step in steps], assets)


def _config(settings: Settings, problems: Sequence[Problem]) -> RunConfig:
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


def _notes(settings: Settings, problems: Sequence[Problem]) -> Iterator[str]:
    begun = {problem.config.name for problem in problems}
    if absent := [name for name in settings.listed_problems if name not in begun]:
        yield f"The run was to include {short_list(absent)}, of which its folder has nothing."
