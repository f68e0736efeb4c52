"""What a trial does when one of its stages fails through no fault of the agent."""

from collections.abc import Callable
from dataclasses import dataclass

from metrics.errors import GraderError
from runner.agents.errors import AccessRefused, AgentUnavailable, HandedOut, TransientFault
from runner.progress import Progress
from runner.runs.inputs import InputChanged
from runner.store.ledger import Ledger
from runner.store.records import FailureRecord, Stage
from trajectories import Checkpoint
from workspaces import WorkspaceError

# What the agent did wrong is never raised: it is graded, with a stop reason or a cause.
_NOT_THE_AGENTS_FAULT = (AgentUnavailable, GraderError, WorkspaceError, OSError)
_ACTIVITY: dict[Stage, str] = {
    "turn": "agent at work",
    "grade": "testing",
    "source": "measuring",
    "plant": "planting",
    "probe": "probing",
}


@dataclass(frozen=True)
class Attempts:
    """The retry policy of the trial `label`. A transient fault gets so many `retries`."""

    label: str
    ledger: Ledger
    progress: Progress
    retries: int

    def run(self, stage: Stage, action: Callable[[Checkpoint], None], at: Checkpoint) -> bool:
        """Try a stage as often as its faults deserve, and record each. False if it never worked."""
        self.progress.doing(self.label, f"checkpoint {at.number}: {_ACTIVITY[stage]}")
        failures = 0
        while True:
            try:
                action(at)
            except _NOT_THE_AGENTS_FAULT as error:
                self.record_failure(stage, at, error)
                if isinstance(error, AccessRefused):
                    raise
                failures += 1
                if failures > self._retries_after(error):
                    return False
            else:
                return True

    def record_failure(self, stage: Stage, checkpoint: Checkpoint, error: Exception) -> None:
        usage = error.usage if isinstance(error, AgentUnavailable) else None
        reason = str(error).encode(errors="backslashreplace").decode()
        if not isinstance(error, HandedOut):
            self.progress.warn(f"{self.label}, checkpoint {checkpoint.number}: {reason}")
        try:
            self.ledger.append(
                FailureRecord(checkpoint=checkpoint.number, stage=stage, reason=reason, usage=usage)
            )
        except OSError as error:
            self.progress.warn(f"{self.label}: cannot write the ledger ({error.strerror})")

    def _retries_after(self, error: Exception) -> int:
        if isinstance(error, TransientFault):
            return self.retries
        return 0 if isinstance(error, AgentUnavailable | InputChanged) else 1
