"""Render what the agent is told at each checkpoint."""

from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from trajectories.errors import TrajectoryError
from trajectories.model import Checkpoint, Trajectory
from trajectories.reading import read_text

DEFAULT_TEMPLATE = Path(__file__).with_name("prompt.md.jinja")

_JINJA = SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True)
_VARIABLES = "spec, earlier_specs, checkpoint, is_continuation, entry_file"


def render_prompt(
    template: str, trajectory: Trajectory, checkpoint: Checkpoint, *, earlier_specs: bool
) -> str:
    earlier = trajectory.checkpoints[: checkpoint.number - 1] if earlier_specs else ()
    prompt = _JINJA.from_string(template).render(
        spec=checkpoint.spec,
        earlier_specs=[step.spec for step in earlier],
        checkpoint=checkpoint.number,
        is_continuation=checkpoint.number > 1 or trajectory.starter is not None,
        entry_file=trajectory.entry_file,
    )
    return f"{prompt.strip()}\n"


def load_template(path: Path, trajectory: Trajectory, *, earlier_specs: bool) -> str:
    """Read a template and try it at every checkpoint, so that it cannot fail half-way."""
    template = read_text(path)
    for checkpoint in trajectory.checkpoints:
        try:
            prompt = render_prompt(template, trajectory, checkpoint, earlier_specs=earlier_specs)
        except Exception as error:  # A template's expressions can raise anything.
            raise TrajectoryError(
                f"{path}: this template fails ({error}). It may use: {_VARIABLES}."
            ) from error
        if checkpoint.spec not in prompt:
            raise TrajectoryError(f"{path}: the prompt lacks the spec. Add {{{{ spec }}}}.")
        if earlier_specs and trajectory.checkpoints[0].spec not in prompt:
            raise TrajectoryError(
                f"{path}: the prompt lacks the earlier specs. Loop over earlier_specs, "
                "or drop --earlier-specs."
            )
    return template
