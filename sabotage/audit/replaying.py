"""Prove a fault by making the calls of the project's tests again, with varied arguments.

The copies that make them assert nothing, so whether a test would fail has no part in it.
"""

import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice, takewhile
from operator import eq
from pathlib import PurePosixPath

from metrics.grading.completion import own_ports
from metrics.source.roles import is_test
from sabotage.audit.clones import Clones
from sabotage.audit.language import language_of
from sabotage.audit.proofs import Proof
from sabotage.audit.proposals import Proposal
from sabotage.changes import Codebase
from sabotage.languages.protocol import Shown
from sabotage.languages.registry import OBSERVERS, mutator_of
from sabotage.planting.canaries import Baseline
from sabotage.planting.pool import all_of
from sabotage.planting.proof import FLAKY, Unproven
from sabotage.probing.observed_runs import ObservedRun
from sabotage.probing.own_tests import own_test_files
from sabotage.probing.readings import Variant
from sabotage.results import Difference, Reading
from sabotage.seeded import seeded_key
from workspaces.runtimes.protocol import NoTestRunner, Selection, Tools, file_of
from workspaces.runtimes.registry import RUNTIMES, RuntimeName

COPIED_FILES, TESTS_A_TRY = 32, 40

_TEST_SECONDS, _TRY_SECONDS, _ALL_SECONDS = 20, 90, 600
# Every try would wait for a slow test, so a few are taken only where quick ones are scarce.
_QUICK_SECONDS, _SLOW_TESTS = 0.5, 3
_TESTS_OFFERED, _SHOWN = 3, 140


@dataclass
class Replay:
    """The observing copies of a project's tests, and what they see before any plant."""

    clones: Clones
    seed: int
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def reaching(self, proposal: Proposal) -> list[str]:
        """Some copied tests that run a mutant's lines, first those named after its file."""
        with self._lock:
            baseline = self._baseline
        found = baseline.coverage.reaching(proposal.path, proposal.lines) & baseline.passing.keys()
        stem = PurePosixPath(proposal.path).stem
        ranked = sorted(found, key=lambda t: (stem not in file_of(t), seeded_key(self.seed, t)))
        quick = [test for test in ranked if baseline.final[test].seconds < _QUICK_SECONDS]
        slow = [test for test in ranked if test not in quick]
        return quick[:TESTS_A_TRY] if len(quick) > _SLOW_TESTS else quick + slow[:_SLOW_TESTS]

    def prove(self, planted: Codebase, tests: list[str], name: str) -> Proof:
        """Find a value that differs, and see it again on each side. Raises Unproven."""
        run = self._run(planted, tests)
        if not run.variants or any(self._hangs(test, run.variants[test]) for test in tests):
            raise Unproven("the edit keeps the code from loading or from ending")
        found = sorted(self._differences(run), key=lambda e: (len(e[1].before + e[1].after), e[0]))
        if not found:
            raise Unproven("its canary did not show the defect")
        test, difference = found[0]
        for code, value in ((self.clones.code, difference.before), (planted, difference.after)):
            variant = self._run(code, [test]).variants[test].get(difference.variant)
            if variant is None or variant.at(difference.place) != value:
                raise Unproven(FLAKY)
        varied = run.variants[test][difference.variant].varied or "as written"
        said = f"{self._original(test)}::{test.partition('::')[2]} (input: {varied}) sees"
        old, new = _where_they_differ(difference.before, difference.after)
        return Proof(
            Reading(answer="safe", control_passes=True, output=f"{said} {old}"),
            Reading(answer="live", control_passes=True, output=f"{said} {new}; before, {old}"),
            tuple(islice(self._plain_tests(run, found, name), _TESTS_OFFERED)),
        )

    def shows(self, planted: Codebase, path: str, test: str, name: str) -> bool:
        """Whether a test, at the end of a file, passes on the clean code and fails on the plant."""
        outcomes = []
        for code in (self.clones.code, planted):
            extended = code.having({path: f"{code.files.get(path, '')}\n\n{test}"})
            results = self._run(extended, [path], only=name).results.tests
            outcomes.append([each.outcome for key, each in results.items() if key.endswith(name)])
            if outcomes[0] != ["passed"]:
                break
        return outcomes == [["passed"], ["failed"]]

    def _hangs(self, test: str, variants: Mapping[int, Variant]) -> bool:
        before = self._baseline.final[test].variants
        hung = [
            {n for n, e in each.items() if "raises Timeout" in e.seen}
            for each in (variants, before)
        ]
        return not hung[0] <= hung[1]

    def _differences(self, run: ObservedRun) -> Iterator[tuple[str, Difference]]:
        for test, result in run.of(run.variants.keys() & self._baseline.passing.keys()).items():
            if difference := self._baseline.difference(test, result):
                yield test, difference

    def _plain_tests(
        self, run: ObservedRun, found: list[tuple[str, Difference]], name: str
    ) -> Iterator[tuple[str, str]]:
        files = self.clones.code.files
        for test, difference in found:
            inputs, path = run.inputs[test, difference.variant], self._original(test)
            shown = Shown(
                test, difference.variant, inputs, difference.place, difference.before, name
            )
            if text := OBSERVERS[self._language].plain_test(path, files[path], shown):
                yield path, text

    def _original(self, test: str) -> str:
        return next(path for path, files in self._copies.items() if file_of(test) in files)

    @cached_property
    def _baseline(self) -> Baseline:
        code, copies = self.clones.code, [next(iter(files)) for files in self._copies.values()]
        run = partial(self._run, code, copies, _ALL_SECONDS)
        traced, plain = all_of([partial(run, is_traced=True), run], workers=2)
        results, again = traced.of(copies), plain.of(copies)
        passing = {test: each for test, each in results.items() if each.variants and test in again}
        return Baseline(passing, traced.coverage(results), again)

    @cached_property
    def _copies(self) -> dict[str, dict[str, str]]:
        """The copy of each of some test files, with its helpers.

        Their inputs are made up, so none is made where they could harm the machine.
        """
        code, observer = self.clones.code, OBSERVERS.get(self._language)
        if observer is None or self.clones.sandbox.isolation == "none":
            return {}
        others = [p for p in code.files if mutator_of(p) and is_test(PurePosixPath(p))]
        paths = own_test_files(code) if self._language == "python" else others
        drawn = sorted(paths, key=partial(seeded_key, self.seed))[:COPIED_FILES]
        return {
            path: files for path in drawn if (files := observer.observing(path, code.files[path]))
        }

    @cached_property
    def _language(self) -> RuntimeName:
        return language_of(self.clones.code)

    def _run(
        self,
        code: Codebase,
        tests: Collection[str],
        seconds: float = _TRY_SECONDS,
        is_traced: bool = False,
        only: str = "",
    ) -> ObservedRun:
        """Run some tests or files, or of those `only` the one that has this in its name."""
        runtime = RUNTIMES[self._language]
        run = ObservedRun(
            OBSERVERS[self._language].trace
            if is_traced and tests
            else lambda installation, selection: (runtime.run_tests(installation, selection), {})
        )
        wanted = set(map(file_of, tests))
        copies = (files for files in self._copies.values() if next(iter(files)) in wanted)
        added = {path: text for files in copies for path, text in files.items()}
        # A plain test needs the whole of a value.
        env = {"PYTHONHASHSEED": "0", "OBSERVED_LENGTH": "3000"}
        env |= {"PYTEST_ADDOPTS": f"-k {only}"} if only else {}
        if tests:
            with (
                self.clones.installed(code.having(added), Tools(env=env)) as installation,
                own_ports(self.clones.sandbox),
                suppress(NoTestRunner),
            ):
                run.results = run(
                    installation, Selection(tests, _TEST_SECONDS, seconds, is_terse=True)
                )
        return run


def _where_they_differ(*values: str) -> list[str]:
    """The part of each of two long values around their first difference."""
    start = max(0, sum(takewhile(bool, map(eq, *values))) - _SHOWN // 2)
    stop = start + _SHOWN
    return [
        f"{'...' * bool(start)}{each[start:stop]}{'...' * bool(each[stop:])}" for each in values
    ]
