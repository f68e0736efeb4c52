"""A trial on another machine. It stays there between checkpoints, with its live workspace."""

import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from metrics.grading.results import GRADER_VERSION
from metrics.source.profiles import ANALYSER_VERSION
from metrics.source.scb_check import ScbCheckProgram
from runner.agents import Options, make_agent
from runner.config import RunConfig
from runner.errors import KeyRejected, RunError
from runner.executors.parcels import Parcel, names_in, pack, unpack
from runner.isolation import choose_sandbox, secrets_of
from runner.run import Run
from runner.store.folders import LEDGER, RECEIPT, RunFolder
from sabotage.results import PLANTER_VERSION
from trajectories.loading import load_folder
from workspaces.files import remove

VERSIONS = (GRADER_VERSION, ANALYSER_VERSION, PLANTER_VERSION)
OWN_GIT = "workspace/.git"
# In an agent's description, this stands for the folder in which its files arrive.
AGENT_FILES = "<files>"


@dataclass(frozen=True)
class Outfit:
    """All that a trial needs, but the key. `stored` is its folder as the coordinator has it."""

    versions: tuple[str, ...]
    config: RunConfig
    label: str
    number: int
    folder_name: str
    trajectory: Parcel
    agent: str
    agent_files: Parcel
    options: Options
    scb_check: bool
    stored: Parcel


@dataclass
class Outcome:
    """`lines` follow those of the coordinator's ledger, and `files` are what they refer to."""

    goes_on: bool = False
    key_rejected: bool = False
    lines: bytes = b""
    files: Parcel = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def travels(name: str) -> bool:
    """A receipt vouches for a live workspace, which stays where it is."""
    is_live = name.startswith("workspace/") and not f"{name}/".startswith(f"{OWN_GIT}/")
    return not is_live and not name.endswith(f"/{RECEIPT}")


class _Session:
    def __init__(self, outfit: Outfit, root: Path) -> None:
        self.root, self.lock, self.cancel = root, threading.Lock(), threading.Event()
        self.warnings: list[str] = []
        config = outfit.config
        unpack(outfit.trajectory, root / "task" / outfit.folder_name)
        unpack(outfit.agent_files, root / "agent")
        trajectory = load_folder(root / "task" / outfit.folder_name)
        agent = make_agent(outfit.agent.replace(AGENT_FILES, str(root / "agent")), outfit.options)
        sandbox = choose_sandbox(
            config.isolation,
            image=config.image,
            only_own_code=False,
            tools=list(map(Path, config.tools)),
            secrets=secrets_of(root.parent, [trajectory]),
            cancel=self.cancel,
            warn=self.warn,
        )
        peer = ScbCheckProgram.find() if outfit.scb_check else None
        folder, retries = RunFolder(root / "run"), outfit.options.retries
        run = Run(folder, config, sandbox, self, outfit.label, retries, scb_check=peer)
        if outfit.versions != VERSIONS or run.has_changed(trajectory):
            raise RunError("it has another version of Longwatch, or the trajectory changed")
        self.folder = folder.trial(trajectory.name, outfit.number)
        unpack(outfit.stored, self.folder.path)
        self.trial = run.trial(trajectory, outfit.number)
        agent.prepare(trajectory, run.checkpoints_of(trajectory), sandbox, self.warn)
        self.turns = run.turns(trajectory, outfit.number, agent, self.trial.ledger)

    def step(self, checkpoint: int, known: bytes, held: set[str]) -> Outcome:
        outcome = Outcome()
        try:
            outcome.goes_on = self.trial.step(self.turns, self.trial.checkpoints[checkpoint - 1])
        except KeyRejected:
            outcome.key_rejected = True
        changing = (f"checkpoint_{checkpoint}/", "snapshots.git/refs/", OWN_GIT)
        names = (name for name in names_in(self.folder.path, travels) if name != LEDGER)
        new = (name for name in names if name not in held or name.startswith(changing))
        outcome.files, outcome.lines = (
            pack(self.folder.path, new),
            self.trial.ledger.content()[len(known) :],
        )
        outcome.warnings, self.warnings = self.warnings, []
        return outcome

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def expect(self, steps: int) -> None:
        """The coordinator shows the progress, from its own ledger."""

    def doing(self, subject: str, activity: str | None) -> None:
        """As `expect`."""

    def done(self, subject: str, result: str | None) -> None:
        """As `expect`."""


_SESSIONS: dict[str, _Session] = {}


def holds(trial: str) -> bool:
    return trial in _SESSIONS


def take_step(
    trial: str, checkpoint: int, known: bytes, held: set[str], outfit: Outfit | None
) -> Outcome | None:
    """None asks for an outfit. A step that is asked for twice is done once, and sent twice.

    `known` is the coordinator's ledger, and `held` names its files.
    """
    session = _SESSIONS.get(trial)
    if session and (
        session.cancel.is_set() or not session.trial.ledger.content().startswith(known)
    ):
        close(trial)
    if trial not in _SESSIONS:
        if outfit is None:
            return None
        _open(trial, outfit)
    session = _SESSIONS[trial]
    with session.lock:
        return session.step(checkpoint, known, held)


def _open(trial: str, outfit: Outfit) -> None:
    from distributed import get_worker

    root = Path(tempfile.mkdtemp(dir=get_worker().local_directory)).resolve()
    try:
        _SESSIONS[trial] = _Session(outfit, root)
    except BaseException:
        remove(root)
        raise


def close(trial: str) -> None:
    """End whatever the trial runs, and remove its files."""
    if session := _SESSIONS.pop(trial, None):
        session.cancel.set()
        with session.lock, suppress(OSError):
            remove(session.root)
