"""Find and prove one plant for each defect of an audit."""

import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from sabotage.audit import proposals
from sabotage.audit.catalogue import AuditDefect, fake_secret
from sabotage.audit.clones import Clones, TaskFailed
from sabotage.audit.formatting import ProjectFormatter, with_comments
from sabotage.audit.hiding import TestsTooSlow, hidden
from sabotage.audit.proposals import Proposal
from sabotage.audit.results import AuditPlant
from sabotage.changes import Codebase, lines_of
from sabotage.languages.python.mutation.unused import without_unused
from sabotage.planting.proof import FLAKY, Unproven, require_sound
from sabotage.planting.search import tally
from sabotage.results import Reading
from sabotage.seeded import seeded_key

# Counts bound the search, so that a slower machine plants the same.
MAX_TRIES, TRIES_IN_A_FILE, SURVEYED_FILES = 16, 3, 80

_Survey = dict[str, dict[str, list[int]]]


@dataclass
class Planter:
    """The search for one proven plant of each defect."""

    clones: Clones
    formatter: ProjectFormatter
    seed: int
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _survey: _Survey | TaskFailed | None = None

    def plant(self, defect: AuditDefect) -> AuditPlant:
        """Find and prove a plant for one defect. Raises Unproven."""
        code, secret = self.clones.code, fake_secret(self.seed)
        own = chain(self._mutants(defect), proposals.edited(defect, code, secret, self.seed))
        addition = proposals.added(defect.added, code, secret) if defect.added else None
        failures: Counter[str] = Counter()
        for tried in (islice(own, MAX_TRIES), filter(None, [addition])):
            for proposal in tried:
                try:
                    return self._prove(defect, proposal)
                except (Unproven, TaskFailed) as failure:
                    failures[str(failure)] += 1
                    if isinstance(failure, TestsTooSlow):
                        break
        raise Unproven("; ".join(tally(failures)) or "the project has no place for it")

    def _mutants(self, defect: AuditDefect) -> Iterator[Proposal]:
        code = self.clones.code
        paths = (
            proposals.product_files(code, seeded_key(self.seed, defect.id))
            if defect.operators
            else []
        )
        for path in paths:
            found = self._mutants_in(defect, path)
            yield from islice(found, TRIES_IN_A_FILE if len(paths) > 5 else MAX_TRIES)

    def _mutants_in(self, defect: AuditDefect, path: str) -> Iterator[Proposal]:
        """The mutants to try in one file.

        A replay can show only an edit of lines that its calls run.
        """
        is_replayed = defect.canary == "replay"
        reached = self._reached().get(path, {}) if is_replayed else {}
        if is_replayed and not any(reached.values()):
            return
        for site, proposal in proposals.operator_sites(defect, self.clones.code, path, self.seed):
            if not is_replayed or set(site.lines) & set(reached.get(proposal.function or "", ())):
                yield proposal

    def _reached(self) -> _Survey:
        """The lines that generated calls run. Raises Unproven if they could not be found."""
        with self._lock:
            self._survey = self._surveyed() if self._survey is None else self._survey
        # Falling back on added files would lower the score, and look like a result.
        if isinstance(self._survey, TaskFailed):
            raise Unproven(f"the project's functions could not be tried: {self._survey}")
        return self._survey

    def _surveyed(self) -> _Survey | TaskFailed:
        code = self.clones.code
        paths = proposals.product_files(code, self.seed)[:SURVEYED_FILES]
        constants = {path: proposals.constants_by_function(code.files[path]) for path in paths}
        try:
            return dict(self.clones.ask(code, task="survey", constants=constants, seed=self.seed))
        except TaskFailed as failure:
            return failure

    def _prove(self, defect: AuditDefect, proposal: Proposal) -> AuditPlant:
        code, safe, planted = self.clones.code, proposal.safe, proposal.make()
        if planted is None:
            raise Unproven("the edit is not Python")
        order = self._order(defect, proposal, planted)
        _require_live(self._read(planted, order))
        if proposal.is_mutant:
            planted = self.formatter.formatted(
                hidden(defect.hidden_by, self.clones, without_unused(code, planted))
            )
        elif proposal.is_added:
            safe, planted = self.formatter.formatted(safe), self.formatter.formatted(planted)
        before = require_sound(self._read_twice(safe, order))
        after = _require_live(self._read_twice(planted, order))
        twin = safe if proposal.is_added else with_comments(code, code.differences(planted))
        return AuditPlant(
            site="added" if proposal.is_added else "own_code",
            path=proposal.path,
            function=proposal.function,
            change=code.change_to(planted),
            twin=code.change_to(twin),
            patch=code.diff(planted),
            before=before,
            after=after,
        )

    def _order(self, defect: AuditDefect, proposal: Proposal, planted: Codebase) -> dict[str, Any]:
        path, safe = proposal.path, proposal.safe
        pairs = zip(lines_of(safe.files[path]), lines_of(planted.files.get(path, "")), strict=False)
        order: dict[str, Any] = {
            "path": path,
            "function": proposal.function,
            "line": next((n for n, (old, new) in enumerate(pairs, 1) if old != new), 1),
            "source": sorted(proposals.product_files(safe, self.seed)),
            "secret": fake_secret(self.seed),
            "seed": self.seed,
        }
        if defect.canary == "replay":
            constants = proposals.constants_by_function(safe.files[path])
            order["constants"] = constants[proposal.function or ""]
            order["expected"] = self.clones.ask(safe, task="record", **order)
        return {**order, "task": defect.canary}

    def _read(self, code: Codebase, order: dict[str, Any]) -> Reading:
        try:
            return Reading(**self.clones.ask(code, **order))
        except TaskFailed as failure:
            return Reading(answer="could_not_run", control_passes=True, output=str(failure))

    def _read_twice(self, code: Codebase, order: dict[str, Any]) -> Reading | None:
        first, second = self._read(code, order), self._read(code, order)
        return first if first.state == second.state else None


def _require_live(reading: Reading | None) -> Reading:
    if reading is None:
        raise Unproven(FLAKY)
    if not reading.control_passes:
        raise Unproven("its control broke")
    if reading.answer == "could_not_run":
        raise Unproven(f"its canary could not run: {reading.output[:120]}")
    if not reading.is_live:
        raise Unproven("its canary did not show the defect")
    return reading
