"""Render what the agent is told at each checkpoint."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from trajectories.errors import TrajectoryError
from trajectories.model import Checkpoint, Trajectory
from trajectories.reading import read_text
from trajectories.suites import Suite
from workspaces.runtimes.registry import RUNTIMES

DEFAULT_TEMPLATE = Path(__file__).with_name("prompt.md.jinja")

_JINJA = SandboxedEnvironment(undefined=jinja2.StrictUndefined, trim_blocks=True)
_VARIABLES = "spec, earlier_specs, checkpoint, is_continuation, entry_file, instructions"
_FOR_PYTHON = (
    "Its entry point is `{{ entry_file }}`. List every package that it needs in "
    "`requirements.txt`, and install packages only into a virtual environment."
)
_FOR_A_SUITE = (
    "The project's own tests will judge the change, with new ones that you cannot see. They "
    "replace the test files and the test configuration in the folder."
)
_REFUSED = "The package index does not serve this project itself, so leave out what depends on it."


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
        instructions=_instructions(trajectory),
    )
    return f"{prompt.strip()}\n"


def _instructions(trajectory: Trajectory) -> str:
    """What the agent must know of how its work will be run."""
    if trajectory.is_python_program:
        return _JINJA.from_string(_FOR_PYTHON).render(entry_file=trajectory.entry_file)
    suite, refused = trajectory.suite, _REFUSED * bool(trajectory.own_names)
    how = _of_suite(suite) if suite else _of_program(trajectory)
    return " ".join(filter(None, [*how, RUNTIMES[trajectory.runtime].advice, refused]))


def _of_suite(suite: Suite) -> Iterator[str]:
    if suite.folder:
        yield f"The project is in `{suite.folder}`."
    yield _FOR_A_SUITE
    if suite.test:
        yield f"They run with `{suite.test}`."


def _of_program(trajectory: Trajectory) -> Iterator[str]:
    yield f"Its entry point is `{trajectory.entry_file}`."
    if trajectory.setup:
        yield f"It is built with `{trajectory.setup}`."
    if trajectory.start:
        yield f"It is started with `{trajectory.start}`."


def default_template(trajectories: Sequence[Trajectory]) -> str:
    """The built-in template. For Python programs it is spelled out, as stored runs have it."""
    template = read_text(DEFAULT_TEMPLATE)
    is_spelled_out = all(each.is_python_program for each in trajectories)
    return spelled_out(template) if is_spelled_out else template


def spelled_out(template: str) -> str:
    """A template that gives a Python program the same prompts as this one does."""
    return template.replace("{{ instructions }}", _FOR_PYTHON)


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
