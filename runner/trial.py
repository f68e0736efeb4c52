"""The checkpoint loop, and what it does about each kind of failure."""

from collections.abc import Callable, Container, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

from metrics.errors import GraderError
from metrics.grading.scores import count
from runner.errors import AgentUnavailable, KeyRejected, TransientFault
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

    Each turn is taken within a `permit`, by which a budget can stop the trial. If it
    `overlaps`, a checkpoint is graded while the agent works on the next.
    """

    label: str
    checkpoints: Sequence[Checkpoint]
    ledger: Ledger
    evaluation: Evaluation
    planting: Planting | None
    progress: Progress
    retries: int
    permit: Callable[[Ledger], AbstractContextManager[bool]]
    overlaps: bool = False

    def run(self, turns: Turns, last: int | None = None) -> None:
        """Do whatever the ledger does not yet hold, up to the `last` checkpoint."""
        with ThreadPoolExecutor(1) as behind:
            observing: list[Future[None]] = []

            def observe_meanwhile(checkpoint: Checkpoint) -> None:
                observing.append(behind.submit(self._observe, checkpoint))

            for checkpoint in self.checkpoints[:last]:
                if not self.step(turns, checkpoint, observe_meanwhile if self.overlaps else None):
                    break
        for observation in observing:
            observation.result()
        self.progress.doing(self.label, None)

    def step(self, turns: Turns, checkpoint: Checkpoint, observe: _Action | None = None) -> bool:
        """One checkpoint. False if the trial ends here, or must wait."""
        if not self._has_turn(turns, checkpoint):
            return False
        (observe or self._observe)(checkpoint)
        return not self.ledger.turns[checkpoint.number].ends_trial and self._plant(checkpoint)

    def lacks(self, checkpoint: Checkpoint) -> bool:
        done = [self.ledger.turns, *(done for _, _, done in self._observations())]
        return self._awaits_plants(checkpoint) or any(
            checkpoint.number not in each for each in done
        )

    def permit_for(self, checkpoint: Checkpoint) -> AbstractContextManager[bool]:
        is_taken = checkpoint.number in self.ledger.turns
        return nullcontext(True) if is_taken else self.permit(self.ledger)

    def regrade(self) -> bool:
        """Observe every snapshot again. False if any of that failed."""
        done = []
        for checkpoint in self.checkpoints:
            if checkpoint.number in self.ledger.turns:
                results = [self._try(*each[:2], checkpoint) for each in self._observations()]
                done += results
                self.announce(checkpoint, is_fresh=results[0])
        self.progress.doing(self.label, None)
        return all(done)

    def _has_turn(self, turns: Turns, checkpoint: Checkpoint) -> bool:
        if checkpoint.number not in self.ledger.turns:
            with self.permit(self.ledger) as is_permitted:
                if is_permitted and not self._try("turn", turns.take, checkpoint):
                    self.announce(checkpoint)
        return checkpoint.number in self.ledger.turns

    def _observe(self, checkpoint: Checkpoint) -> None:
        for stage, action, done in self._observations():
            if checkpoint.number not in done:
                self._try(stage, action, checkpoint)
        self.announce(checkpoint)

    def _observations(self) -> Iterator[tuple[Stage, _Action, Container[int]]]:
        """What follows a turn, and the checkpoints for which the ledger has it."""
        yield "grade", self.evaluation.grade, self.ledger.grades
        yield "source", self.evaluation.measure, self.ledger.sources
        if self.planting:
            yield "probe", self.planting.track.probe, self.ledger.probes

    def _plant(self, checkpoint: Checkpoint) -> bool:
        """False if the trial must wait: a turn without its plants would be money wasted."""
        if self.planting and self._awaits_plants(checkpoint):
            return self._try("plant", self.planting.plant, checkpoint)
        return True

    def _awaits_plants(self, checkpoint: Checkpoint) -> bool:
        batches = self.planting.schedule.batches if self.planting else 0
        return checkpoint.number <= batches and checkpoint.number not in self.ledger.plantings

    def _try(self, stage: Stage, action: _Action, checkpoint: Checkpoint) -> bool:
        self.progress.doing(self.label, f"checkpoint {checkpoint.number}: {_ACTIVITY[stage]}")
        tries = 0
        while True:
            try:
                action(checkpoint)
            except _NOT_THE_AGENTS_FAULT as error:
                self.record_failure(stage, checkpoint, error)
                if isinstance(error, KeyRejected):
                    raise
                tries += 1
                if tries > self._retries_after(error):
                    return False
            else:
                return True

    def _retries_after(self, error: Exception) -> int:
        """What the agent did wrong is never raised: it is graded, with a stop reason or a cause."""
        if isinstance(error, TransientFault):
            return self.retries
        return 0 if isinstance(error, AgentUnavailable) else 1

    def record_failure(self, stage: Stage, checkpoint: Checkpoint, error: Exception) -> None:
        usage = error.usage if isinstance(error, AgentUnavailable) else None
        reason = str(error).encode(errors="backslashreplace").decode()
        self.progress.warn(f"{self.label}, checkpoint {checkpoint.number}: {reason}")
        try:
            self.ledger.append(
                FailureRecord(checkpoint=checkpoint.number, stage=stage, reason=reason, usage=usage)
            )
        except OSError as error:
            self.progress.warn(f"{self.label}: cannot write the ledger ({error.strerror})")

    def announce(self, checkpoint: Checkpoint, is_fresh: bool = True) -> None:
        record = self.ledger.grades.get(checkpoint.number) if is_fresh else None
        result = "{}/{} tests pass".format(*count(record.grade.tests)) if record else "not measured"
        self.progress.done(self.label, f"checkpoint {checkpoint.number}: {result}")
