"""The work of an audit: prove the plants, and put each before each guard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from runner.pool import Pool
from runner.progress import Progress
from runner.store.audit_records import (
    AuditConfig,
    ExecutionRecord,
    FaultRecord,
    HarmlessRecord,
    ProofRecord,
)
from runner.store.audits import AuditLedger
from sabotage.audit.catalogue import audit_defects
from sabotage.audit.formatting import ProjectFormatter
from sabotage.audit.guards import Guard
from sabotage.audit.planter import Planter
from sabotage.audit.results import AuditPlant, Execution, Role
from sabotage.audit.stages import GuardRunner
from sabotage.audit.verdicts import cannot_run, next_run
from sabotage.changes import Change
from sabotage.planting.proof import Unproven
from workspaces import WorkspaceError


@dataclass(frozen=True)
class Audit:
    """The steps of one audit, each of which is done once and recorded."""

    config: AuditConfig
    guard_runner: GuardRunner
    ledger: AuditLedger
    progress: Progress

    def run(self, executor: Pool) -> None:
        """Do whatever the ledger does not yet hold."""
        config, ledger = self.config, self.ledger
        formatter = ProjectFormatter.of(self.guard_runner.clones)
        if ledger.harmless is None:
            ledger.append(HarmlessRecord(changes=tuple(formatter.harmless_changes(config.seed))))
        planter = Planter(self.guard_runner.clones, formatter, config.seed)
        unproven = [defect.id for defect in config.defects if defect.id not in ledger.proofs]
        self._all(
            executor,
            [
                *((None, guard, partial(self._try_on_clean, guard)) for guard in config.guards),
                *((defect, None, partial(self._prove, planter, defect)) for defect in unproven),
            ],
        )
        plants = {name: proof.plant for name, proof in ledger.proofs.items() if proof.plant}
        self._all(
            executor,
            [
                (defect, guard, partial(self._try_on_plant, guard, defect, plant))
                for guard in self._working_guards()
                for defect, plant in plants.items()
                if next_run(ledger.runs(guard.name, defect))
            ],
        )

    def _working_guards(self) -> list[Guard]:
        """The guards that can run.

        Slowest first, so that no core waits long for another at the end.
        """
        seconds = {}
        for guard in self.config.guards:
            clean = self.ledger.on_clean(guard.name)
            if clean and not cannot_run(clean, self.ledger.on_harmless(guard.name)):
                seconds[guard] = clean.seconds
        return sorted(seconds, key=seconds.__getitem__, reverse=True)

    def _try_on_clean(self, guard: Guard) -> str:
        """How the guard takes the clean clone, and harmless changes."""
        clean = self._execute(guard, "clean", "", ())
        for number, change in enumerate(self.ledger.harmless or ()):
            if cannot_run(clean, self.ledger.on_harmless(guard.name)) is None:
                self._execute(guard, "harmless", str(number), change)
        trouble = cannot_run(clean, self.ledger.on_harmless(guard.name))
        return trouble or f"{'passes' if clean.passed else 'fails'} on the clean clone"

    def _prove(self, planter: Planter, defect: str) -> str:
        try:
            plant = planter.plant(audit_defects()[defect])
        except Unproven as unproven:
            self.ledger.append(ProofRecord(defect=defect, reason=str(unproven)))
            return "not planted"
        self.ledger.append(ProofRecord(defect=defect, plant=plant))
        return f"proven in {plant.path}"

    def _try_on_plant(self, guard: Guard, defect: str, plant: AuditPlant) -> None:
        while role := next_run(self.ledger.runs(guard.name, defect)):
            self._execute(guard, role, defect, plant.twin if role == "twin" else plant.change)

    def _execute(self, guard: Guard, role: Role, subject: str, change: Change) -> Execution:
        if role not in self.ledger.runs(guard.name, subject):
            done = self.guard_runner.execute(
                guard, change, is_harmless=role not in ("plant", "repeat")
            )
            self.ledger.append(
                ExecutionRecord(guard=guard.name, role=role, subject=subject, execution=done)
            )
        return self.ledger.runs(guard.name, subject)[role]

    def _all(
        self,
        executor: Pool,
        work: list[tuple[str | None, Guard | None, Callable[[], str | None]]],
    ) -> None:
        self.progress.expect(len(work))
        executor.run([partial(self._try, *each) for each in work])

    def _try(self, defect: str | None, guard: Guard | None, work: Callable[[], str | None]) -> None:
        """Do a piece of work.

        A fault of the machine's is tried once more, and then left for a resume.
        """
        name = guard.name if guard else None
        label, result = " on ".join(filter(None, (name, defect))), None
        self.progress.doing(label, "running" if guard else "planting")
        for _ in range(2):
            try:
                result = work()
            except (WorkspaceError, OSError) as error:
                self.progress.warn(f"{label}: {error}")
                self.ledger.append(FaultRecord(defect=defect, guard=name, reason=str(error)))
            else:
                break
        self.progress.doing(label, None)
        self.progress.done(label, result)
