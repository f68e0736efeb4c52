"""Where things stand in a run's folder, and who may write there."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from metrics.grading.results import Frozen
from runner.errors import RunError
from runner.store.config import RunConfig, StartFrom
from runner.store.differences import how_it_differs
from runner.store.extensions import Extension, ExtensionLedger, without_additions
from runner.store.ledger import Ledger
from runner.store.manifest import FORMAT_VERSION, Manifest, read_versioned
from workspaces.files import locked, staging_path, write_atomically

TRANSCRIPT, LEDGER, RECEIPT = "transcript.json", "ledger.jsonl", "unrecorded-turn.json"
REQUESTS, HANDOFF = "requests.jsonl", "handoff"


@dataclass(frozen=True)
class TrialFolder:
    path: Path

    @property
    def workspace(self) -> Path:
        return self.path / "workspace"

    @property
    def snapshots(self) -> Path:
        return self.path / "snapshots.git"

    def checkpoint(self, number: int) -> Path:
        return self.path / f"checkpoint_{number}"

    def follow_up(self, number: int) -> Path:
        return self.checkpoint(number) / "follow-up"

    def next_turn(self, number: int, ledger: Ledger) -> Path:
        """The folder for the records of the turn that a checkpoint awaits."""
        return self.follow_up(number) if number in ledger.turns else self.checkpoint(number)

    def handoff(self, ledger: Ledger) -> Path:
        """The folder in which a manual agent gets its next task."""
        return self.next_turn(ledger.next_checkpoint, ledger) / HANDOFF

    def latest_turn(self, ledger: Ledger) -> Path | None:
        """The folder with the records of the last turn that was taken."""
        if (last := ledger.last_turn) in ledger.follow_ups:
            return self.follow_up(last)
        return self.checkpoint(last) if last else None

    def ledger(self) -> Ledger:
        return Ledger(self.path / LEDGER)


def baseline_folder(place: Path, agent: str, start_from: StartFrom) -> Path:
    """Where a run or a plan keeps a baseline. One from the reference's code passes more tests."""
    is_restarted = start_from == "reference" and agent != "reference"
    return place / "baselines" / (f"{agent}-from-reference" if is_restarted else agent)


class StoreFolder:
    """A folder that one manifest describes."""

    def __init__(self, path: Path, manifest: str) -> None:
        self.path = path.resolve()
        self._manifest = self.path / manifest
        self._lock = self.path / ".lock"

    @property
    def has_manifest(self) -> bool:
        return self._manifest.is_file()

    def create(self, manifest: Frozen) -> None:
        write_atomically(self._manifest, manifest.model_dump_json(indent=2) + "\n")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the folder's only writer."""
        with ExitStack() as stack:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                stack.enter_context(locked(self._lock, wait=False))
            except BlockingIOError as error:
                raise RunError(
                    f"{self.path}: another Longwatch is writing here. "
                    "Wait for it, or choose a new --out."
                ) from error
            except OSError as error:
                raise RunError(
                    f"{self.path}: cannot write here ({error.strerror}). Choose another folder."
                ) from error
            yield

    def _holds(self, noun: str, stored: Callable[[], Frozen], wanted: Frozen) -> bool:
        """True if this very one is here, False if nothing is. Anything else is a RunError."""
        if self.has_manifest:
            if difference := how_it_differs(stored(), wanted):
                raise RunError(
                    f"{self._manifest}: this is another {noun}: {difference}. "
                    "Repeat its command to resume it, or choose a new --out."
                )
            return True
        own = {self._lock, self._manifest, staging_path(self._manifest)}
        if self.path.exists() and (not self.path.is_dir() or set(self.path.iterdir()) - own):
            raise RunError(f"{self.path}: this holds something else. Choose a new or empty --out.")
        return False


class RunFolder(StoreFolder):
    def __init__(self, path: Path) -> None:
        super().__init__(path, "manifest.json")

    @property
    def tools(self) -> Path:
        """The file with a hash of each --tool."""
        return self.path / "tools.json"

    @property
    def workspace_files(self) -> Path:
        """A manual run's copy of its --workspace-files."""
        return self.path / "workspace-files"

    def ledgers(self) -> Iterator[Ledger]:
        return map(Ledger, self.path.glob(f"trials/*/*/{LEDGER}"))

    def trial(self, trajectory: str, number: int) -> TrialFolder:
        return TrialFolder(self.path / "trials" / trajectory / str(number))

    def manifest(self) -> Manifest:
        if self.has_manifest:
            return read_versioned(self._manifest, Manifest, FORMAT_VERSION)
        inner = sorted(str(path.parent) for path in self.path.glob(f"*/{self._manifest.name}"))
        remedy = f"Name one of: {', '.join(inner)}." if inner else "Name the --out of a run."
        raise RunError(f"{self.path}: there is no run here. {remedy}")

    def holds(self, config: RunConfig, *, may_grow: bool = False) -> bool:
        """Whether this very run is here.

        Raises RunError if another is, unless that `may_grow` into this one by an extension.
        """
        if may_grow and self.has_manifest:
            stored = self.manifest().config
            self.holds(without_additions(config, stored))
            return how_it_differs(stored, config) is None
        return self._holds("run", lambda: self.manifest().config, config)

    def extensions(self) -> list[Extension]:
        """Those that took effect, oldest first."""
        recorded, now = ExtensionLedger(self.path / LEDGER).by_hash, self.manifest().hash
        return [each for each in recorded.values() if each.was != now]

    def extension_to(self, config: RunConfig, arms: Sequence[str] = ()) -> Extension:
        stored = self.manifest()
        names = [each.name for each in config.trajectories]
        trials = range(1, stored.config.trials + 1)
        return Extension(
            was=stored.hash,
            trials=config.trials - stored.config.trials,
            trajectories=tuple(name for name in names if name not in stored.origins),
            arms=tuple(arms),
            measured=sum(any(self.trial(t, n).ledger().grades for n in trials) for t in names),
        )

    def begin(self, manifest: Manifest, arms: Sequence[str] = ()) -> None:
        """Store a new run, or extend the one that is here. Its plan may have got more `arms`."""
        if self.has_manifest:
            stored = self.manifest()
            ExtensionLedger(self.path / LEDGER).append(self.extension_to(manifest.config, arms))
            grown = {name: getattr(manifest, name) for name in ("config", "config_hash", "plan")}
            origins = manifest.origins | stored.origins
            manifest = stored.model_copy(update=grown | {"origins": origins})
        self.create(manifest)
