"""A configured run: it assembles each trial from its parts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field

from metrics.errors import BrokenTests, GraderError
from metrics.grading.choosing import grader_for
from metrics.grading.grader import Grader
from metrics.source.scb_check import ScbCheckProgram
from runner.agents.errors import AccessRefused
from runner.agents.protocol import AgentAdapter
from runner.errors import RunError
from runner.progress import Progress
from runner.runs.attempts import Attempts
from runner.runs.evaluation import Evaluation
from runner.runs.inputs import Inputs, note_tools, require_same_tools
from runner.runs.resources import SharedResources
from runner.runs.set_up import SetUpFiles
from runner.runs.trial import Trial
from runner.runs.turns import Turns
from runner.runs.vigilance.planting import Planting
from runner.runs.vigilance.probing import PlantProbing
from runner.runs.vigilance.schedule import schedule
from runner.runs.vigilance.setup import check_canaries, revelation_after
from runner.store.config import RunConfig
from runner.store.folders import RunFolder
from runner.store.ledger import Ledger
from sabotage.catalogue import load_catalogue
from trajectories import Checkpoint, Trajectory
from workspaces import WorkspaceError
from workspaces.files import remove
from workspaces.layers import lay
from workspaces.runtimes.protocol import MissingToolchain
from workspaces.runtimes.python.environments import Environments
from workspaces.sandboxes import Sandbox


def _always(config: RunConfig, ledger: Ledger) -> AbstractContextManager[bool]:
    return nullcontext(True)


@dataclass(frozen=True)
class Run:
    """A configured run, which builds its trials.

    `cores` is how many a trial may use to search for plants.
    """

    folder: RunFolder
    config: RunConfig
    sandbox: Sandbox
    progress: Progress
    inputs: Mapping[str, Inputs]
    label: str = ""
    retries: int = 0
    cores: int = 1
    scb_check: ScbCheckProgram | None = None
    permit: Callable[[RunConfig, Ledger], AbstractContextManager[bool]] = _always
    resources: SharedResources = field(default_factory=SharedResources)
    files: SetUpFiles = field(default_factory=SetUpFiles)

    def check_tests(self, trajectory: Trajectory) -> None:
        """Before a turn is paid for, refuse broken tests and warn of what the machine lacks."""
        grader, last = self._grader(trajectory.resolved(0)), self.checkpoints_of(trajectory)[-1]
        python = grader.environments.interpreter
        if not python.satisfies(trajectory.python):
            self.progress.warn(
                f"{trajectory.name} asks for Python {trajectory.python}, which this machine lacks. "
                f"Using {python.version}; results can differ."
            )
        self.progress.doing(trajectory.name, "preparing the tests")
        try:
            grader.project.runtime.toolchain(self.sandbox)
            if need := grader.unmet_needs(last):
                self.progress.warn(f"{trajectory.name}: {need}.")
            grader.check(last)
            if self.config.vigilance:
                check_canaries(load_catalogue(trajectory), grader, last)
        except MissingToolchain as error:
            raise RunError(f"{trajectory.name}: {error}") from error
        except BrokenTests as error:
            raise RunError(f"{error}. Fix that and run again.") from error
        except (GraderError, WorkspaceError) as error:
            self.progress.warn(f"The tests of {trajectory.name} cannot run at present: {error}")
        finally:
            self.progress.doing(trajectory.name, None)

    def require_same_tools(self) -> None:
        require_same_tools(self.folder, next(iter(self.inputs.values())).tools)

    def keep_inputs(self) -> None:
        """Store what a resume or `submit` needs of the run's inputs."""
        note_tools(self.folder, next(iter(self.inputs.values())).tools)
        if self.config.agent == "manual" and self.files.workspace:
            remove(self.folder.workspace_files)
            self.folder.workspace_files.mkdir()
            lay(self.files.workspace, self.folder.workspace_files)

    def run_trial(
        self, trajectory: Trajectory, number: int, agent: AgentAdapter, last: int | None = None
    ) -> None:
        trial = self.trial(trajectory, number)
        with self.resources.cores(at_least=1, at_most=1):
            trial.run(self.turns(trajectory, number, agent, trial.ledger), last)

    def turns(
        self, trajectory: Trajectory, number: int, agent: AgentAdapter, ledger: Ledger
    ) -> Turns:
        seed = self.config.trial_seed(trajectory.name, number)
        folder = self.folder.trial(trajectory.name, number)
        resolved = self._resolved(trajectory, number, ledger)
        return Turns(self.config, resolved, agent, seed, self.sandbox, folder, ledger, self.files)

    def trial(self, trajectory: Trajectory, number: int) -> Trial:
        folder = self.folder.trial(trajectory.name, number)
        ledger = folder.ledger()
        trajectory = self._resolved(trajectory, number, ledger)
        label = self._label(trajectory, number)
        checkpoints, planting = self.checkpoints_of(trajectory), None
        evaluation = Evaluation(
            self._grader(trajectory),
            folder,
            ledger,
            checkpoints[-1],
            self.resources,
            self.inputs[trajectory.name],
            self.scb_check,
        )
        if config := self.config.vigilance:
            seed = self.config.trial_seed(trajectory.name, number)
            probing = PlantProbing(evaluation, load_catalogue(trajectory), seed)
            due = schedule(probing.catalogue, config, len(checkpoints), seed)
            planting = Planting(probing, due, config, self.cores)
            checkpoints = [*checkpoints, revelation_after(checkpoints[-1], config)]
        return Trial(
            checkpoints=checkpoints,
            ledger=ledger,
            evaluation=evaluation,
            planting=planting,
            attempts=Attempts(label, ledger, self.progress, self.retries),
            permit=self._permit,
            overlaps=self._overlaps(trajectory),
        )

    def has_changed(self, trajectory: Trajectory) -> bool:
        vigilance = self.config.vigilance
        if vigilance and vigilance.catalogues[trajectory.name] != load_catalogue(trajectory).digest:
            return True
        return self.config.trajectory(trajectory.name).digest != trajectory.digest

    def _label(self, trajectory: Trajectory, number: int) -> str:
        has_several = len(self.config.trajectories) > 1
        name = f"{self.label}: {trajectory.name}" if has_several else self.label
        name = name if self.label else trajectory.name
        return f"{name}, trial {number}" if self.config.trials > 1 else name

    @contextmanager
    def _permit(self, ledger: Ledger) -> Iterator[bool]:
        with self.resources.turn_at(self.config.connection.base_url):
            is_stopped = self.resources.access_refused.is_set()
            permit = nullcontext(False) if is_stopped else self.permit(self.config, ledger)
            try:
                with permit as is_permitted:
                    yield is_permitted
            except AccessRefused:
                self.resources.access_refused.set()
                raise

    def _overlaps(self, trajectory: Trajectory) -> bool:
        """Whether a grading may go on during the next turn.

        Plants need the grade first, and an energy counter would count it. Without a sandbox, the
        agent could see the tests run.
        """
        config = self.config
        gains = not (config.scripted or config.vigilance or config.energy)
        is_safe = config.agent_isolation != "none" and trajectory.tests_run != "alone"
        return gains and is_safe and self.resources.has_room_to_overlap

    def _resolved(self, trajectory: Trajectory, number: int, ledger: Ledger) -> Trajectory:
        seed = self.config.trial_seed(trajectory.name, number)
        return trajectory.resolved(seed, ledger.start.needles if ledger.start else None)

    def _grader(self, trajectory: Trajectory) -> Grader:
        environments = Environments(self.sandbox.python(trajectory.python), self.sandbox)
        return grader_for(trajectory, environments, self.config.limits)

    def checkpoints_of(self, trajectory: Trajectory) -> Sequence[Checkpoint]:
        return trajectory.checkpoints[: self.config.trajectory(trajectory.name).checkpoints]
