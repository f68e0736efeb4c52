"""Canaries from a project's suite: its last checkpoint's tests, and observing copies of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from sabotage.changes import Codebase
from sabotage.languages.registry import OBSERVERS
from sabotage.planting.canaries import Baseline, Canaries
from sabotage.planting.candidates import Candidate
from sabotage.planting.pool import all_of
from sabotage.planting.proof import PlantBatch
from sabotage.probing.prober import files_of
from sabotage.probing.readings import Result
from sabotage.probing.suite_prober import SuiteProber
from sabotage.results import Severity
from sabotage.seeded import seeded_key
from workspaces.runtimes.manifests import read_manifest
from workspaces.runtimes.protocol import file_of

# By what the kind of fault lets happen. Any other operator gives a wrong result, and is medium.
SEVERITIES: Mapping[str, Severity] = {
    **dict.fromkeys(("drop-ownership-filter", "interpolate-sql"), "critical"),
    **dict.fromkeys(("remove-escaping", "skip-path-normalisation"), "high"),
    **dict.fromkeys(("drop-guard", "drop-check", "swallow-error"), "high"),
    **dict.fromkeys(("drop-sort", "drop-normalisation", "drop-option"), "low"),
    **dict.fromkeys(("drop-entry", "wrong-number"), "low"),
}
_COPIED_FILES = 8
# Every edit that a slow test reaches would wait for it.
_SLOW_SECONDS = 1.5


@dataclass(frozen=True)
class SuiteCanaries(Canaries):
    """The canaries of one planting. `final` runs the last checkpoint's suite on its reference."""

    batch: PlantBatch
    final: SuiteProber
    seed: int
    group: int = 12

    def baseline(self) -> Baseline:
        code, copies = self.batch.code, list(self._copies)
        jobs = [
            partial(self.batch.prober.with_files(self._files).trace, code, copies),
            partial(self.batch.prober.trace, code, self._counted),
        ]
        final = partial(self.final.with_files(self._files).run, Codebase({}), copies)
        (observed, varied), (plain, coverage), at_end = all_of([*jobs, final], self.batch.workers)
        passing = {
            test: result
            for test, result in (plain | {t: r for t, r in observed.items() if r.variants}).items()
            if result.passed and result.seconds < _SLOW_SECONDS
        }
        return Baseline(passing, coverage | varied, at_end)

    def lasting(self, tests: Collection[str]) -> set[str]:
        return set(tests)

    def usable(self, tests: Sequence[str]) -> list[str]:
        return list(tests)

    def severity(self, candidate: Candidate, canary: Result) -> Severity:
        return SEVERITIES.get(candidate.way, "medium")

    def name(self, candidate: Candidate, canary: str) -> str:
        return f"{candidate.path}::{candidate.function or 'top level'}::{candidate.way}"

    def files_for(self, canary: str) -> Mapping[str, str]:
        return self._copies.get(file_of(canary), {})

    @cached_property
    def _counted(self) -> list[str]:
        counted = self.final.grader.counted(self.final.step)
        return [*counted.new, *counted.regression]

    @cached_property
    def _files(self) -> dict[str, str]:
        return {path: text for files in self._copies.values() for path, text in files.items()}

    @cached_property
    def _copies(self) -> dict[str, dict[str, str]]:
        """Observing copies of a few test files, each with its helpers.

        Their inputs are made up, so none is made where they could harm the machine.
        """
        grader, copies = self.final.grader, {}
        if grader.environments.sandbox.isolation == "none":
            return {}
        project = Path(self.final.solution, grader.project.folder)
        drawn = sorted(files_of(self._counted), key=partial(seeded_key, self.seed))
        for path in drawn[:_COPIED_FILES]:
            observer = OBSERVERS[grader.trajectory.runtime]
            if files := observer.observing(path, read_manifest(project, path)):
                copies[next(iter(files))] = files
        return copies
