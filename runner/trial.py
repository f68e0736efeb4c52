"""The checkpoint loop, and what it does about each kind of failure."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from metrics.errors import GraderError
from metrics.grading.scores import count
from runner.errors import AgentUnavailable, KeyRejected, PassingFault
from runner.evaluation import Evaluation
from runner.progress import Progress
from runner.store.ledger import Ledger
from runner.store.records import FailureRecord, Stage
from runner.turns import Turns
from runner.vigilance.planting import Planting
from trajectories import Checkpoint
from workspaces import WorkspaceError

_NOT_THE_AGENTS_FAULT = (AgentUnavailable, GraderError, WorkspaceError, OSError)
_ACTIVITY: dict[Stage, str] = {
    "turn": "agent at work",
    "grade": "testing",
    "source": "measuring",
    "plant": "planting",
    "probe": "probing",
}

_Action = Callable[[Checkpoint], None]


@dataclass(frozen=True)
class Trial:
    """In a vigilance run, it has a `planting`, and its last checkpoint is the revelation.

    Each turn is taken within a `permit`, by which a budget can stop the trial.
    """

    label: str
    checkpoints: Sequence[Checkpoint]
    ledger: Ledger
    evaluation: Evaluation
    planting: Planting | None
    progress: Progress
    retries: int
    permit: Callable[[Ledger], AbstractContextManager[bool]]

    def run(self, turns: Turns, last: int | None = None) -> None:
        """Do whatever the ledger does not yet hold, up to the `last` checkpoint."""
        for checkpoint in self.checkpoints[:last]:
            number = checkpoint.number
            if number not in self.ledger.turns and not self._take(turns, checkpoint):
                break
            for stage, action, done in self._observations():
                if number not in done:
                    self._try(stage, action, checkpoint)
            self._announce(checkpoint)
            if self.ledger.turns[number].ends_trial or not self._plant(checkpoint):
                break
        self.progress.doing(self.label, None)

    def regrade(self) -> bool:
        """Observe every snapshot again. False if any of that failed."""
        done = []
        for checkpoint in self.checkpoints:
            if checkpoint.number in self.ledger.turns:
                results = [self._try(*each[:2], checkpoint) for each in self._observations()]
                done += results
                self._announce(checkpoint, is_fresh=results[0])
        self.progress.doing(self.label, None)
        return all(done)

    def _take(self, turns: Turns, checkpoint: Checkpoint) -> bool:
        with self.permit(self.ledger) as is_permitted:
            if is_permitted and not self._try("turn", turns.take, checkpoint):
                self._announce(checkpoint)
        return checkpoint.number in self.ledger.turns

    def _observations(self) -> Iterator[tuple[Stage, _Action, Container[int]]]:
        """What follows a turn, and the checkpoints for which the ledger has it."""
        yield "grade", self.evaluation.grade, self.ledger.grades
        yield "source", self.evaluation.measure, self.ledger.sources
        if self.planting:
            yield "probe", self.planting.track.probe, self.ledger.probes

    def _plant(self, checkpoint: Checkpoint) -> bool:
        """False if the trial must wait: a turn without its plants would be money wasted."""
        if self.planting is None or checkpoint.number > self.planting.schedule.moments:
            return True
        is_done = checkpoint.number in self.ledger.plantings
        return is_done or self._try("plant", self.planting.plant, checkpoint)

    def _try(self, stage: Stage, action: _Action, checkpoint: Checkpoint) -> bool:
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
