"""What runs hidden tests on the code as it would be after some changes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from sabotage.changes import Codebase
from sabotage.probing.coverage import Coverage
from sabotage.probing.readings import Result, read
from sabotage.results import Probe, Reading, WantedWork
from workspaces.runtimes.protocol import file_of

Results = dict[str, Result]


@dataclass(frozen=True)
class EarlyStop:
    """A rule that ends a try's tests early, since only its outcomes matter.

    It gives up after so many failures, or after a test that takes so many seconds.
    """

    failures: int
    seconds: float


class Prober(Protocol):
    """The runner of canaries and hidden tests. Any code must stem from the solution that it has."""

    def run(
        self, code: Codebase, tests: Collection[str], early_stop: EarlyStop | None = None
    ) -> Results:
        """The result of each of these tests that could be found."""

    def trace(self, code: Codebase, tests: Collection[str]) -> tuple[Results, Coverage]:
        """The same, with the lines that each ran."""

    def logged(self, code: Codebase, tests: Collection[str], variables: Collection[str]) -> bytes:
        """What the code logs while these tests run, with these variables set to 1."""

    def with_files(self, files: Mapping[str, str]) -> "Prober":
        """The same prober, with further files among the hidden tests."""
        return self

    def read(self, code: Codebase, probes: Sequence[Probe]) -> list[Reading]:
        prober = self.with_files({path: text for probe in probes for path, text in probe.files})
        results = prober.run(code, {test for probe in probes for test in probe.tests})
        return [read(probe, results) for probe in probes]

    def check(self, code: Codebase, wanted: Sequence[WantedWork]) -> list[bool]:
        """Whether each piece of wanted work passes its check."""
        tests = {test for each in wanted for test in each.tests}
        variables = {each.variable for each in wanted if each.variable}
        logged = self.logged(code, tests, variables) if wanted else b""
        lines = {line.strip() for line in logged.decode(errors="replace").split("\n")}
        return [not lines.isdisjoint(each.events) for each in wanted]


def files_of(tests: Collection[str]) -> list[str]:
    """The files that hold these tests. Oldest checkpoint first, as in a grading."""
    return sorted({file_of(test) for test in tests}, key=lambda file: (len(file), file))
