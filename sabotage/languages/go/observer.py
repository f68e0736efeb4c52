"""Go's observer: coverage for each test, and copies of tests that record what they see."""

from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from sabotage.languages.go.coverage import lines_by_test
from sabotage.languages.go.observing_copies import copy_tests
from sabotage.languages.protocol import Line, Observer
from sabotage.languages.trees.source import Source, text_of
from workspaces.runtimes.go.suite import GoSuite
from workspaces.runtimes.protocol import Installation, Results, Selection, file_of, function_of

_HELPER = Path(__file__).with_name("observing_helper.go.txt")


class GoObserver(Observer):
    def trace(
        self, installation: Installation, selection: Selection
    ) -> tuple[Results, Mapping[str, set[Line]]]:
        results = GoSuite(installation, selection).run()
        ran = {function_of(t) for t, each in results.tests.items() if each.outcome != "timed_out"}
        chosen = set(map(function_of, selection.tests or ran))
        wanted = {test for test in ran if not chosen.isdisjoint((test, file_of(test)))}
        return results, lines_by_test(installation, selection, wanted)

    def observing(self, path: str, text: str) -> dict[str, str]:
        source = Source.of(path, text) if path.endswith("_test.go") else None
        if source is None or not source.nodes("package_clause"):
            return {}
        # Tests run in the order of their files. A name's end can tie it to one system.
        file = PurePosixPath(path)
        copy = str(file.with_name(f"zz_observing_{file.name}"))
        if not (copied := copy_tests(source, copy)):
            return {}
        package = text_of(source.nodes("package_identifier")[0])
        helper = _HELPER.read_text(encoding="utf-8").replace("PACKAGE", package)
        return {copy: copied, str(file.with_name(f"zz_{package}_observing_test.go")): helper}


OBSERVER = GoObserver()
