"""Where things stand in a run's folder, and who may write there."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from metrics.grading.results import Frozen
from runner.errors import RunError
from runner.store.config import RunConfig
from runner.store.differences import how_it_differs
from runner.store.ledger import Ledger
from runner.store.manifest import FORMAT_VERSION, Manifest, read_versioned
from workspaces.files import locked, staging_path, write_atomically

TRANSCRIPT, LEDGER, RECEIPT = "transcript.json", "ledger.jsonl", "unrecorded-turn.json"
REQUESTS = "requests.jsonl"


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

    def ledger(self) -> Ledger:
        return Ledger(self.path / LEDGER)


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

    def holds(self, config: RunConfig) -> bool:
        return self._holds("run", lambda: self.manifest().config, config)
