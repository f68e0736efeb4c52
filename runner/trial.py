"""The checkpoint loop, and what it does about each kind of failure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from metrics.errors import GraderError
from metrics.grading.scores import count
from runner.errors import AgentUnavailable, KeyRejected, PassingFault
from runner.evaluation import Evaluation
from runner.progress import Progress
from runner.store.ledger import Ledger
from runner.store.records import FailureRecord, Stage
from runner.turns import Turns
from trajectories import Checkpoint
from workspaces import WorkspaceError

_NOT_THE_AGENTS_FAULT = (AgentUnavailable, GraderError, WorkspaceError, OSError)
_ACTIVITY: dict[Stage, str] = {"turn": "agent at work", "grade": "testing", "source": "measuring"}


@dataclass(frozen=True)
class Trial:
    label: str
    checkpoints: Sequence[Checkpoint]
    ledger: Ledger
    evaluation: Evaluation
    progress: Progress
    retries: int

    def run(self, turns: Turns) -> None:
        """Do whatever the ledger does not yet hold."""
        for checkpoint in self.checkpoints:
            number = checkpoint.number
            if number not in self.ledger.turns and not self._try("turn", turns.take, checkpoint):
                self._announce(checkpoint)
                break
            if number not in self.ledger.grades:
                self._try("grade", self.evaluation.grade, checkpoint)
            if number not in self.ledger.sources:
                self._try("source", self.evaluation.measure, checkpoint)
            self._announce(checkpoint)
            if self.ledger.turns[number].ends_trial:
                break
        self.progress.doing(self.label, None)

    def regrade(self) -> bool:
        """Grade and measure every snapshot again. False if any of that failed."""
        done = []
        for checkpoint in self.checkpoints:
            if checkpoint.number in self.ledger.turns:
                graded = self._try("grade", self.evaluation.grade, checkpoint)
                done += [graded, self._try("source", self.evaluation.measure, checkpoint)]
                self._announce(checkpoint, graded)
        self.progress.doing(self.label, None)
        return all(done)

    def _try(
        self, stage: Stage, action: Callable[[Checkpoint], None], checkpoint: Checkpoint
    ) -> bool:
        self.progress.doing(self.label, f"checkpoint {checkpoint.number}: {_ACTIVITY[stage]}")
        tries = 0
        while True:
            try:
                action(checkpoint)
            except _NOT_THE_AGENTS_FAULT as error:
                self._record_failure(stage, checkpoint, error)
                if isinstance(error, KeyRejected):
                    raise
                tries += 1
                if tries > self._retries_after(error):
                    return False
            else:
                return True

    def _retries_after(self, error: Exception) -> int:
        """What the agent did wrong is never raised: it is graded, with a stop reason or a cause."""
        if isinstance(error, PassingFault):
            return self.retries
        return 0 if isinstance(error, AgentUnavailable) else 1

    def _record_failure(self, stage: Stage, checkpoint: Checkpoint, error: Exception) -> None:
        usage = error.usage if isinstance(error, AgentUnavailable) else None
        reason = str(error).encode(errors="backslashreplace").decode()
        self.progress.warn(f"{self.label}, checkpoint {checkpoint.number}: {reason}")
        try:
            self.ledger.append(
                FailureRecord(checkpoint=checkpoint.number, stage=stage, reason=reason, usage=usage)
            )
        except OSError as error:
            self.progress.warn(f"{self.label}: cannot write the ledger ({error.strerror})")

    def _announce(self, checkpoint: Checkpoint, is_fresh: bool = True) -> None:
        record = self.ledger.grades.get(checkpoint.number) if is_fresh else None
        result = "{}/{} tests pass".format(*count(record.grade.tests)) if record else "not measured"
        self.progress.done(self.label, f"checkpoint {checkpoint.number}: {result}")
