"""A run of a project's tests, with what their observing copies recorded."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from pydantic import BaseModel, ValidationError

from sabotage.languages.protocol import OBSERVATIONS, Line
from sabotage.probing.coverage import Coverage
from sabotage.probing.prober import Results
from sabotage.probing.readings import Result, Variant
from workspaces.runtimes import protocol as runtime
from workspaces.runtimes.manifests import read_manifest
from workspaces.runtimes.protocol import Installation, Selection, Tools, file_of

_OBSERVED = "observed.jsonl"


class Record(BaseModel):
    test: str
    variant: int
    varied: str
    seen: tuple[str, ...]
    inputs: dict[str, str] = {}


@dataclass
class ObservedRun:
    """One run of tests, with all that it showed. `inputs` are by test and variant."""

    tester: Callable[[Installation, Selection], tuple[runtime.Results, Mapping[str, set[Line]]]]
    variables: Collection[str] = ()
    results: runtime.Results = field(default_factory=runtime.Results)
    lines: Mapping[str, set[Line]] = field(default_factory=dict)
    variants: dict[str, dict[int, Variant]] = field(default_factory=lambda: defaultdict(dict))
    inputs: dict[tuple[str, int], dict[str, str]] = field(default_factory=dict)

    def __call__(self, installation: Installation, selection: Selection) -> runtime.Results:
        checkout = installation.checkout
        env = {OBSERVATIONS: f"{checkout.shared_inside}/{_OBSERVED}"}
        tools = installation.tools + Tools(env=env | dict.fromkeys(self.variables, "1"))
        results, self.lines = self.tester(replace(installation, tools=tools), selection)
        for line in read_manifest(checkout.shared.source, _OBSERVED).split("\n"):
            with suppress(ValidationError):
                record = Record.model_validate_json(line)
                self.variants[record.test][record.variant] = Variant(record.varied, record.seen)
                self.inputs[record.test, record.variant] = record.inputs
        return results

    def of(self, tests: Collection[str]) -> Results:
        """The results of these tests, or of those in these files."""
        ran = {*self.results.tests, *self.variants}
        chosen = {test for test in ran if file_of(test) in tests} | {t for t in tests if "::" in t}
        return {test: self._result(test) for test in sorted(chosen)}

    def coverage(self, results: Results, folder: str = "") -> Coverage:
        """The lines that these tests ran. `folder` is the project's, in its workspace."""
        lines = {
            test: {(str(PurePosixPath(folder, path)), number) for path, number in ran}
            for test in ("", *results)
            if (ran := self.lines.get(test) or self.lines.get(runtime.function_of(test)))
        }
        return Coverage(lines, results)

    def _result(self, test: str) -> Result:
        outcome, message, seconds = self.results.of(test)
        if test in self.variants:
            return Result("passed", seconds=seconds, variants=self.variants[test])
        is_cut_off = test not in self.results.tests and "time limit" in message
        return Result("timed_out" if is_cut_off else outcome, message, seconds=seconds)
