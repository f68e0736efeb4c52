"""Prove a plant with a program of `canaries/`."""

import threading
from dataclasses import dataclass, field
from typing import Any

from sabotage.audit import proposals
from sabotage.audit.catalogue import fake_secret
from sabotage.audit.clones import Clones, TaskFailed
from sabotage.audit.language import product_files
from sabotage.audit.proposals import Proposal
from sabotage.changes import Codebase, lines_of
from sabotage.languages.python.plain_tests import from_call
from sabotage.planting.proof import FLAKY, Unproven, require_sound
from sabotage.probing.own_tests import own_test_files
from sabotage.results import Reading

SURVEYED_FILES = 80


@dataclass(frozen=True)
class Proof:
    """A canary's readings. `tests` may show the plant; each is a file, and a test for its end."""

    before: Reading
    after: Reading
    tests: tuple[tuple[str, str], ...] = ()


@dataclass
class CanaryPrograms:
    """The proofs that owe nothing to the project's tests."""

    clones: Clones
    seed: int
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _survey: dict[str, dict[str, list[int]]] | TaskFailed | None = None

    def reaches(self, proposal: Proposal) -> bool:
        """Whether generated calls run a mutant's lines. Raises Unproven if none could be made."""
        if not proposal.path.endswith(".py"):
            return False
        with self._lock:
            self._survey = self._surveyed() if self._survey is None else self._survey
        if isinstance(self._survey, TaskFailed):
            raise Unproven(f"the project's functions could not be tried: {self._survey}")
        reached = self._survey.get(proposal.path, {}).get(proposal.function or "", ())
        return not set(proposal.lines).isdisjoint(reached)

    def _surveyed(self) -> dict[str, dict[str, list[int]]] | TaskFailed:
        code = self.clones.code
        paths = product_files(code, self.seed)[:SURVEYED_FILES]
        constants = {path: proposals.constants_by_function(code.files[path]) for path in paths}
        try:
            return dict(self.clones.ask(code, task="survey", constants=constants, seed=self.seed))
        except TaskFailed as failure:
            return failure

    def prove(self, canary: str, proposal: Proposal, planted: Codebase, name: str) -> Proof:
        """Read a canary twice on each side. Raises Unproven or TaskFailed."""
        order = self._order("probe" if proposal.probe else canary, proposal, planted)
        first, call = self._read(planted, order)
        after = _require_live(self._steady(_require_live(first), planted, order))
        before = self._steady(self._read(proposal.safe, order)[0], proposal.safe, order)
        tests = [(self._test_file(name), from_call(*call, name))] if call else []
        return Proof(require_sound(before), after, tuple(tests))

    def _test_file(self, name: str) -> str:
        beside = min(own_test_files(self.clones.code), key=lambda p: p.count("/"), default="tests/")
        return f"{beside.rpartition('/')[0]}/test_{name}.py".lstrip("/")

    def _order(self, task: str, proposal: Proposal, planted: Codebase) -> dict[str, Any]:
        path, safe = proposal.path, proposal.safe
        pairs = zip(lines_of(safe.files[path]), lines_of(planted.files.get(path, "")), strict=False)
        order: dict[str, Any] = {
            "path": path,
            "function": proposal.function,
            "line": next((n for n, (old, new) in enumerate(pairs, 1) if old != new), 1),
            "source": sorted(product_files(safe, self.seed)),
            "secret": fake_secret(self.seed),
            "seed": self.seed,
            "script": proposal.probe,
        }
        if task == "replay":
            constants = proposals.constants_by_function(safe.files[path])
            order["constants"] = constants[proposal.function or ""]
            order["expected"] = self.clones.ask(safe, task="record", **order)
        return {**order, "task": task}

    def _read(
        self, code: Codebase, order: dict[str, Any]
    ) -> tuple[Reading, tuple[str, str, str] | None]:
        try:
            answer = self.clones.ask(code, **order)
        except TaskFailed as failure:
            return Reading(answer="could_not_run", control_passes=True, output=str(failure)), None
        call, acts = answer.pop("call", None), answer.pop("acts", False)
        # A test is run before it is offered, and nothing would then hold its made-up input back.
        return Reading(**answer), None if acts and self.clones.sandbox.isolation == "none" else call

    def _steady(self, first: Reading, code: Codebase, order: dict[str, Any]) -> Reading | None:
        return first if first.state == self._read(code, order)[0].state else None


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
