"""The checkpoint loop. `Trial.step` has its stages, in order."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field, replace

from metrics.grading.scores import count
from runner.pool import WorkQueue
from runner.runs.attempts import Attempts
from runner.runs.evaluation import Evaluation
from runner.runs.turns import Turns
from runner.runs.vigilance.planting import Planting
from runner.store.ledger import Ledger
from runner.store.records import Stage
from trajectories import Checkpoint

_NO_RESULT = "not measured"


@dataclass(frozen=True)
class Trial:
    """One agent's way through one trajectory. Each stage does only what the ledger lacks.

    In a vigilance run it has a `planting`, and its last checkpoint is the revelation. Each turn is
    taken within a `permit`, by which a budget can stop the trial. If it `overlaps`, a checkpoint
    is graded and measured while the agent works on the next.
    """

    checkpoints: Sequence[Checkpoint]
    ledger: Ledger
    evaluation: Evaluation
    planting: Planting | None
    attempts: Attempts
    permit: Callable[[Ledger], AbstractContextManager[bool]]
    overlaps: bool = False
    _queue: WorkQueue = field(default_factory=WorkQueue)

    @property
    def label(self) -> str:
        return self.attempts.label

    def run(self, turns: Turns, last: int | None = None) -> None:
        """Go through the checkpoints, up to the `last`."""
        background = self._queue.in_background() if self.overlaps else nullcontext()
        with closing(self.evaluation.checkouts), background:
            for checkpoint in self.checkpoints[:last]:
                if not self.step(turns, checkpoint):
                    break
        self.attempts.progress.doing(self.label, None)

    def step(self, turns: Turns, checkpoint: Checkpoint) -> bool:
        """Go through one checkpoint. False if the trial ends here, or must wait for a resume."""
        # The checkpoint's own turn, and then any follow-up.
        while self.ledger.awaits_turn(checkpoint.number):
            with self.permit_for(checkpoint) as is_permitted:
                if not is_permitted:
                    return False
                if not (self.turn(turns, checkpoint) and self.snapshot(turns, checkpoint)):
                    is_handed_out = turns.folder.handoff(self.ledger).exists()
                    self.announce(
                        checkpoint, otherwise="handed out" if is_handed_out else _NO_RESULT
                    )
                    return False
        self._queue.add(self.grade, checkpoint)
        self._queue.add(self.measure, checkpoint)
        self._queue.add(self.probe, checkpoint)
        self._queue.add(self.announce, checkpoint)
        return not self.ledger.turns[checkpoint.number].ends_trial and self.plant(checkpoint)

    def turn(self, turns: Turns, checkpoint: Checkpoint) -> bool:
        return self._try("turn", turns.take, checkpoint)

    def snapshot(self, turns: Turns, checkpoint: Checkpoint) -> bool:
        return self.attempts.run("turn", turns.snapshot, checkpoint)

    def grade(self, checkpoint: Checkpoint, *, again: bool = False) -> bool:
        is_done = checkpoint.number in self.ledger.grades and not again
        return is_done or self._try("grade", self.evaluation.grade, checkpoint)

    def measure(self, checkpoint: Checkpoint, *, again: bool = False) -> bool:
        """Measure a snapshot and, with the first, the starter."""
        has_starter = checkpoint.number == 1 and self.ledger.has_starter
        steps = [replace(checkpoint, number=0), checkpoint] if has_starter else [checkpoint]
        due = [step for step in steps if again or step.number not in self.ledger.sources]
        results = [self.attempts.run("source", self.evaluation.measure, step) for step in due]
        return all(results)

    def probe(self, checkpoint: Checkpoint, *, again: bool = False) -> bool:
        if self.planting is None or (checkpoint.number in self.ledger.probes and not again):
            return True
        return self._try("probe", self.planting.probing.probe, checkpoint)

    def plant(self, checkpoint: Checkpoint) -> bool:
        """Plant what is due. If that fails the trial waits, since a turn would be money wasted."""
        if self.planting is None or not self._awaits_plants(checkpoint):
            return True
        return self._try("plant", self.planting.plant, checkpoint)

    def announce(
        self, checkpoint: Checkpoint, is_fresh: bool = True, otherwise: str = _NO_RESULT
    ) -> None:
        record = self.ledger.grades.get(checkpoint.number) if is_fresh else None
        result = "{}/{} tests pass".format(*count(record.grade.tests)) if record else otherwise
        self.attempts.progress.done(self.label, f"checkpoint {checkpoint.number}: {result}")

    def regrade(self) -> bool:
        """Grade, measure and probe every snapshot again. False if any of that failed."""
        results = []
        for checkpoint in self.checkpoints:
            if not self.ledger.awaits_turn(checkpoint.number):
                is_graded = self.grade(checkpoint, again=True)
                is_measured = self.measure(checkpoint, again=True)
                results += [is_graded, is_measured, self.probe(checkpoint, again=True)]
                self.announce(checkpoint, is_fresh=is_graded)
        self.attempts.progress.doing(self.label, None)
        return all(results)

    def lacks(self, checkpoint: Checkpoint) -> bool:
        """Whether any stage of a checkpoint is still to be done."""
        ledger = self.ledger
        observed = ledger.turns.keys() & ledger.grades.keys() & ledger.sources.keys()
        if self.planting:
            observed &= ledger.probes.keys()
        return checkpoint.number not in observed or self._awaits_plants(checkpoint)

    def permit_for(self, checkpoint: Checkpoint) -> AbstractContextManager[bool]:
        is_due = self.ledger.awaits_turn(checkpoint.number)
        return self.permit(self.ledger) if is_due else nullcontext(True)

    def _try(self, stage: Stage, action: Callable[[Checkpoint], None], at: Checkpoint) -> bool:
        """Attempt a stage that reads the run's inputs."""

        def with_inputs(checkpoint: Checkpoint) -> None:
            self.evaluation.inputs.require_unchanged()
            action(checkpoint)

        return self.attempts.run(stage, with_inputs, at)

    def _awaits_plants(self, checkpoint: Checkpoint) -> bool:
        batches = self.planting.schedule.batches if self.planting else 0
        return checkpoint.number <= batches and checkpoint.number not in self.ledger.plantings
