"""Scripted runs that give a run's figures a floor and a ceiling."""

from pathlib import Path

from runner.runs.context import RunContext
from runner.runs.requests import RunRequest
from runner.runs.starting import load_all, start_run
from runner.store.folders import baseline_folder
from trajectories.solutions import has_reference

# What a baseline has in common with the run that it stands beside.
_ALIKE = (
    *("sandbox", "image", "tools", "checkpoints", "seed", "prompt", "earlier_specs"),
    *("agent_timeout", "memory_limit", "snapshot_limit"),
)


def run_baselines(like: RunRequest, folder: Path, context: RunContext) -> None:
    """Run one trial each of null, spam and, where there are solutions, the reference."""
    trajectories = load_all(like.trajectories)
    solved = [each for each in trajectories if has_reference(each, like.checkpoints)]
    alike = {name: getattr(like, name) for name in _ALIKE}
    for agent, chosen in (("null", trajectories), ("spam", trajectories), ("reference", solved)):
        if sources := tuple(str(each.folder) for each in chosen):
            start_from = "own" if agent == "reference" else like.start_from
            out = baseline_folder(folder, agent, start_from)
            own = RunRequest(trajectories=sources, agent=agent, out=out, start_from=start_from)
            start_run(own.model_copy(update=alike), context, label=out.name)
