"""Node's observer: the runner's coverage, and copies of tests that record what they see."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from sabotage.languages.node.coverage import Coverage
from sabotage.languages.node.observing_copies import copy_tests
from sabotage.languages.node.plain_tests import from_observed
from sabotage.languages.protocol import ANY_TEST, Line, Observer, Shown
from sabotage.languages.trees.source import Source
from workspaces.runtimes.node.suite import NodeSuite
from workspaces.runtimes.protocol import Installation, Results, Selection

_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")


class NodeObserver(Observer):
    def trace(
        self, installation: Installation, selection: Selection
    ) -> tuple[Results, Mapping[str, set[Line]]]:
        coverage = Coverage(installation)
        results = NodeSuite(installation, selection, coverage=coverage.options).run()
        if not results.tests:  # This version of the runner may not take the options.
            return NodeSuite(installation, selection).run(), {}
        lines = coverage.lines()
        return results, {ANY_TEST: lines} if lines else {}

    def observing(self, path: str, text: str) -> dict[str, str]:
        file = PurePosixPath(path)
        source = Source.of(path, text) if file.suffix in _SUFFIXES else None
        # Runners know a test file by its folder, by its name's end, or by `test-` at the start.
        start = "test-" if file.name.startswith("test-") else ""
        copy = str(file.with_name(f"{start}observing.{file.name.removeprefix(start)}"))
        copied = source and copy_tests(source, copy)
        return {copy: copied} if copied else {}

    def plain_test(self, path: str, text: str, shown: Shown) -> str | None:
        source = Source.of(path, text)
        return from_observed(source, shown) if source else None


OBSERVER = NodeObserver()
