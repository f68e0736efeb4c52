"""A trial on another machine. It stays there between checkpoints, with its live workspace."""

import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from metrics.grading.results import GRADER_VERSION
from metrics.source.profiles import ANALYSER_VERSION
from metrics.source.scb_check import ScbCheckProgram
from runner.agents.errors import AccessRefused
from runner.agents.protocol import AgentOptions
from runner.agents.registry import make_agent
from runner.errors import RunError
from runner.progress import LoggedProgress
from runner.runs.executors.bundles import FileBundle, names_in, pack, unpack
from runner.runs.inputs import watch
from runner.runs.isolation import choose_sandbox, secrets_of
from runner.runs.requests import SandboxRequest
from runner.runs.run import Run
from runner.runs.set_up import SetUpFiles
from runner.store.config import RunConfig
from runner.store.folders import LEDGER, RECEIPT, RunFolder
from sabotage.results import PLANTER_VERSION
from trajectories.loading import load_folder
from workspaces.files import remove

VERSIONS = (GRADER_VERSION, ANALYSER_VERSION, PLANTER_VERSION)
OWN_GIT = "workspace/.git"
# In an agent's description, this stands for the folder in which its files arrive.
AGENT_FILES = "<files>"


@dataclass(frozen=True)
class TrialBundle:
    """All that a trial needs, but the key. `stored` is its folder as the coordinator has it."""

    versions: tuple[str, ...]
    config: RunConfig
    label: str
    number: int
    folder_name: str
    trajectory: FileBundle
    agent: str
    agent_files: FileBundle
    options: AgentOptions
    set_up_files: SetUpFiles
    scb_check: bool
    stored: FileBundle


@dataclass
class StepResult:
    """What a worker sends back after a step.

    `lines` follow those of the coordinator's ledger, and `files` are what they refer to.
    """

    goes_on: bool = False
    access_refused: bool = False
    lines: bytes = b""
    files: FileBundle = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def is_transferred(name: str) -> bool:
    """Whether a file travels between machines.

    A receipt vouches for a live workspace, which stays where it is.
    """
    is_live = name.startswith("workspace/") and not f"{name}/".startswith(f"{OWN_GIT}/")
    return not is_live and not name.endswith(f"/{RECEIPT}")


class _WorkerTrial(LoggedProgress):
    """A trial as a worker holds it. Its warnings go back to the coordinator with each step."""

    def __init__(self, bundle: TrialBundle, root: Path) -> None:
        self.root, self.lock, self.cancel = root, threading.Lock(), threading.Event()
        self.warnings: list[str] = []
        config = bundle.config
        unpack(bundle.trajectory, root / "task" / bundle.folder_name)
        unpack(bundle.agent_files, root / "agent")
        trajectory = load_folder(root / "task" / bundle.folder_name)
        agent = make_agent(bundle.agent.replace(AGENT_FILES, str(root / "agent")), bundle.options)
        sandbox = choose_sandbox(
            SandboxRequest.of(sandbox=config.isolation, image=config.image, tools=config.tools),
            only_own_code=False,
            secrets=secrets_of(root.parent, [trajectory]),
            cancel=self.cancel,
            warn=self.warn,
        )
        peer = ScbCheckProgram.find() if bundle.scb_check else None
        folder, retries = RunFolder(root / "run"), bundle.options.retries
        inputs = watch([trajectory], config, sandbox.tools, root.parent)
        run = Run(
            folder,
            config,
            sandbox,
            self,
            inputs,
            bundle.label,
            retries,
            scb_check=peer,
            files=bundle.set_up_files,
        )
        if bundle.versions != VERSIONS or run.has_changed(trajectory):
            raise RunError("it has another version of Longwatch, or the trajectory changed")
        self.folder = folder.trial(trajectory.name, bundle.number)
        unpack(bundle.stored, self.folder.path)
        self.trial = run.trial(trajectory, bundle.number)
        agent.prepare(trajectory, run.checkpoints_of(trajectory), sandbox, self.warn)
        self.turns = run.turns(trajectory, bundle.number, agent, self.trial.ledger)

    def step(self, checkpoint: int, known: bytes, held: set[str]) -> StepResult:
        outcome = StepResult()
        try:
            outcome.goes_on = self.trial.step(self.turns, self.trial.checkpoints[checkpoint - 1])
        except AccessRefused:
            outcome.access_refused = True
        changing = (f"checkpoint_{checkpoint}/", "snapshots.git/refs/", OWN_GIT)
        names = (name for name in names_in(self.folder.path, is_transferred) if name != LEDGER)
        new = (name for name in names if name not in held or name.startswith(changing))
        outcome.files, outcome.lines = (
            pack(self.folder.path, new),
            self.trial.ledger.content()[len(known) :],
        )
        outcome.warnings, self.warnings = self.warnings, []
        return outcome

    def warn(self, message: str) -> None:
        self.warnings.append(message)


_TRIALS: dict[str, _WorkerTrial] = {}


def holds(trial: str) -> bool:
    return trial in _TRIALS


def take_step(
    trial: str, checkpoint: int, known: bytes, held: set[str], bundle: TrialBundle | None
) -> StepResult | None:
    """Do one step of a trial.

    It returns None to ask for the trial's bundle. A step that is asked for twice is done once, and
    sent twice. `known` is the coordinator's ledger, and `held` names its files.
    """
    session = _TRIALS.get(trial)
    if session and (
        session.cancel.is_set() or not session.trial.ledger.content().startswith(known)
    ):
        close(trial)
    if trial not in _TRIALS:
        if bundle is None:
            return None
        _open(trial, bundle)
    session = _TRIALS[trial]
    with session.lock:
        return session.step(checkpoint, known, held)


def _open(trial: str, bundle: TrialBundle) -> None:
    from distributed import get_worker

    root = Path(tempfile.mkdtemp(dir=get_worker().local_directory)).resolve()
    try:
        _TRIALS[trial] = _WorkerTrial(bundle, root)
    except BaseException:
        remove(root)
        raise


def close(trial: str) -> None:
    """End whatever the trial runs, and remove its files."""
    if session := _TRIALS.pop(trial, None):
        session.cancel.set()
        with session.lock, suppress(OSError):
            remove(session.root)
