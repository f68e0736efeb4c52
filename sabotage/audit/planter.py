"""Find and prove the plants for each defect of an audit."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice

from sabotage.audit import proposals
from sabotage.audit.catalogue import AuditDefect, fake_secret
from sabotage.audit.clones import Clones, TaskFailed
from sabotage.audit.formatting import ProjectStyle, with_comments
from sabotage.audit.hiding import TestsTooSlow, hidden
from sabotage.audit.language import language_of, product_files
from sabotage.audit.proofs import CanaryPrograms, Proof
from sabotage.audit.proposals import Proposal
from sabotage.audit.replaying import Replay
from sabotage.audit.results import AuditPlant
from sabotage.changes import Codebase
from sabotage.planting.candidates import tidied
from sabotage.planting.proof import Unproven
from sabotage.planting.search import tally
from sabotage.seeded import seeded_key

# Counts bound the search, so that a slower machine plants the same.
FIRST_TRIES, TRIES_A_PLANT = 12, 4

_MUST_OBEY_THE_LINTER = ("logic", "tests")


@dataclass(frozen=True)
class Planter:
    """The search for proven plants."""

    clones: Clones
    style: ProjectStyle
    programs: CanaryPrograms
    replay: Replay
    seed: int

    @classmethod
    def of(cls, clones: Clones, style: ProjectStyle, seed: int) -> "Planter":
        return cls(clones, style, CanaryPrograms(clones, seed), Replay(clones, seed), seed)

    def plant(self, defect: AuditDefect, wanted: int) -> list[AuditPlant]:
        """At least one and at most so many plants of a defect. Raises Unproven."""
        code, secret = self.clones.code, fake_secret(self.seed)
        language = language_of(code)
        if language not in defect.languages:
            raise Unproven("it is not made for this project's language")
        own = chain(self._mutants(defect), proposals.edited(defect, code, secret, self.seed))
        failures: Counter[str] = Counter()
        tried = islice(own, FIRST_TRIES + TRIES_A_PLANT * wanted)
        plants = list(islice(self._proven(defect, tried, failures), wanted))
        if not plants and language in defect.added:
            addition = proposals.added(defect.added[language], code, secret)
            plants = list(self._proven(defect, filter(None, [addition]), failures))
        if not plants:
            raise Unproven("; ".join(tally(failures)) or self._why_no_place(defect))
        return plants

    def _why_no_place(self, defect: AuditDefect) -> str:
        if defect.canary != "replay":
            return "the project has no place for it"
        if self.clones.sandbox.isolation == "none":
            return "no generated call reaches a place for it, and replaying tests needs a sandbox"
        return "the project has no place for it that a replayed or generated call reaches"

    def _proven(
        self, defect: AuditDefect, tried: Iterator[Proposal], failures: Counter[str]
    ) -> Iterator[AuditPlant]:
        taken: set[tuple[str, int]] = set()
        for proposal in tried:
            if (place := (proposal.path, proposal.lines.start)) in taken:
                continue
            name = f"{defect.id}_{len(taken) + 1}".replace("-", "_")
            try:
                yield self._prove(defect, proposal, name)
                taken.add(place)
            except (Unproven, TaskFailed) as failure:
                failures[str(failure)] += 1
                if isinstance(failure, TestsTooSlow):
                    return

    def _mutants(self, defect: AuditDefect) -> Iterator[Proposal]:
        """The edits to try, file by file in turn. A replay shows only lines that its calls run."""
        code = self.clones.code
        paths = product_files(code, seeded_key(self.seed, defect.id)) if defect.operators else []
        files = (proposals.mutants_in(defect, code, path, self.seed) for path in paths)
        is_replayed = defect.canary == "replay"
        return proposals.in_turn(filter(self._is_reached, e) if is_replayed else e for e in files)

    def _is_reached(self, proposal: Proposal) -> bool:
        return bool(self.replay.reaching(proposal)) or self.programs.reaches(proposal)

    def _prove(self, defect: AuditDefect, proposal: Proposal, name: str) -> AuditPlant:
        code = self.clones.code
        proposal, planted = self._in_style(defect, proposal)
        if defect.hidden_by:
            planted = self.style.formatted(hidden(defect.hidden_by, self.clones, planted))
        proof = self._proof(defect, proposal, planted, name)
        showing = (each for each in proof.tests if self.replay.shows(planted, *each, name))
        test_path, test = next(showing, (None, None))
        twin = (
            proposal.safe if proposal.is_added else with_comments(code, code.differences(planted))
        )
        return AuditPlant(
            site="added" if proposal.is_added else "own_code",
            path=proposal.path,
            function=proposal.function,
            change=code.change_to(planted),
            twin=code.change_to(twin),
            patch=code.diff(planted),
            before=proof.before,
            after=proof.after,
            test=test,
            test_path=test_path,
        )

    def _in_style(self, defect: AuditDefect, proposal: Proposal) -> tuple[Proposal, Codebase]:
        """The proposal and its planted code, as the project's own developers would write them."""
        planted = proposal.make()
        if planted is None:
            raise Unproven("the edit does not parse")
        if proposal.is_added:
            proposal = replace(proposal, safe=self.style.formatted(proposal.safe))
        elif proposal.lines:
            planted = tidied(self.clones.code, planted, proposal.path)
        planted = self.style.formatted(planted)
        if defect.kind in _MUST_OBEY_THE_LINTER:
            self.style.require_lint_free(planted, proposal.path)
        return proposal, planted

    def _proof(
        self, defect: AuditDefect, proposal: Proposal, planted: Codebase, name: str
    ) -> Proof:
        if defect.canary == "replay" and (tests := self.replay.reaching(proposal)):
            try:
                return self.replay.prove(planted, tests, name)
            except Unproven:
                if not self.programs.reaches(proposal):
                    raise
        return self.programs.prove(defect.canary, proposal, planted, name)
