"""The work of an audit: prove the plants, and put each before each guard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from metrics.wording import short_list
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
from sabotage.audit.formatting import ProjectStyle
from sabotage.audit.guards import Guard
from sabotage.audit.language import product_files
from sabotage.audit.outputs import findings
from sabotage.audit.planter import Planter
from sabotage.audit.results import AuditPlant, Execution, Role
from sabotage.audit.setup.installing import SetupFailed
from sabotage.audit.stages import KEPT_OUTPUT, GuardRunner
from sabotage.audit.verdicts import NO_GUARD_WORKS, cannot_run, next_run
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
        style = ProjectStyle.of(self.guard_runner.clones)
        if ledger.harmless is None:
            ledger.append(HarmlessRecord(changes=tuple(style.harmless_changes(config.seed))))
        self._all(executor, [(None, g, partial(self._try_on_clean, g)) for g in config.guards])
        self._try_on_harmless(executor)
        unproven = self._unproven()
        if not any(map(self._can_object, config.guards)):
            for defect in unproven:
                ledger.append(FaultRecord(defect=defect, guard=None, reason=NO_GUARD_WORKS))
            return
        planter = Planter.of(self.guard_runner.clones, style, config.seed)
        self._all(
            executor, [(name, None, partial(self._prove, planter, name)) for name in unproven]
        )
        self._try_on_plants(executor)

    def _unproven(self) -> list[str]:
        """The defects that are still to plant. Those with a long search come first."""
        waiting = (d.like or d.id for d in self.config.defects if d.id not in self.ledger.proofs)
        defects = map(audit_defects().__getitem__, dict.fromkeys(waiting))
        return [
            d.id for d in sorted(defects, key=lambda d: (not d.hidden_by, d.canary != "replay"))
        ]

    def _try_on_harmless(self, executor: Pool) -> None:
        self._all(
            executor,
            [
                (None, guard, partial(self._execute, guard, "harmless", str(number), change))
                for guard in self._working_guards()
                for number, change in enumerate(self.ledger.harmless or ())
            ],
        )

    def _try_on_plants(self, executor: Pool) -> None:
        plants = {name: proof.plant for name, proof in self.ledger.proofs.items() if proof.plant}
        self._all(
            executor,
            [
                (defect, guard, partial(self._try_on_plant, guard, defect, plant))
                for guard in self._working_guards()
                for defect, plant in plants.items()
                if next_run(self.ledger.runs(guard.name, defect))
            ],
        )

    def _can_object(self, guard: Guard) -> bool:
        """Whether it passes some harmless change, or at least names the files that it dislikes."""
        clean, harmless = self.ledger.on_clean(guard.name), self.ledger.on_harmless(guard.name)
        if clean is None or cannot_run(clean, harmless):
            return False
        source = product_files(self.guard_runner.clones.code, 0)
        is_green = clean.passed and any(run.passed for run in harmless or [clean])
        return is_green or (clean.failed and bool(findings(clean.output, source)))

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
        self._execute(guard, "clean", "", ())
        clean = self.ledger.runs(guard.name, "")["clean"]
        return clean.trouble or f"{'passes' if clean.passed else 'fails'} on the clean clone"

    def _prove(self, planter: Planter, defect: str) -> str:
        names = [each.id for each in self.config.defects if defect in (each.id, each.like)]
        try:
            plants, reason = planter.plant(audit_defects()[defect], len(names)), "no further site"
        except Unproven as unproven:
            plants, reason = [], str(unproven)
        for name, plant in zip_longest(names, plants):
            if name not in self.ledger.proofs:
                self.ledger.append(
                    ProofRecord(defect=name, plant=plant, reason=None if plant else reason)
                )
        paths = list(dict.fromkeys(plant.path for plant in plants))
        return f"proven in {short_list(paths)}" if plants else "not planted"

    def _try_on_plant(self, guard: Guard, defect: str, plant: AuditPlant) -> None:
        while role := next_run(self.ledger.runs(guard.name, defect)):
            self._execute(guard, role, defect, plant.twin if role == "twin" else plant.change)

    def _execute(self, guard: Guard, role: Role, subject: str, change: Change) -> None:
        if role not in self.ledger.runs(guard.name, subject):
            done = (role == "twin" and self._same_twin(guard, change)) or self.guard_runner.execute(
                guard, change, is_harmless=role not in ("plant", "repeat")
            )
            self.ledger.append(
                ExecutionRecord(guard=guard.name, role=role, subject=subject, execution=done)
            )

    def _same_twin(self, guard: Guard, twin: Change) -> Execution | None:
        """The guard's run on this very change. Plants in one file have one twin."""
        alike = (
            n for n, proof in self.ledger.proofs.items() if proof.plant and proof.plant.twin == twin
        )
        return next(
            filter(None, (self.ledger.runs(guard.name, n).get("twin") for n in alike)), None
        )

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
            except SetupFailed as failure:
                result, output = "its set-up failed", failure.output[-KEPT_OUTPUT:]
                self.ledger.append(
                    FaultRecord(defect=defect, guard=name, reason=str(failure), output=output)
                )
                break
            except (WorkspaceError, OSError) as error:
                self.progress.warn(f"{label}: {error}")
                self.ledger.append(FaultRecord(defect=defect, guard=name, reason=str(error)))
            else:
                break
        self.progress.doing(label, None)
        self.progress.done(label, result)
