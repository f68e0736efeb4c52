"""Any test command that writes JUnit XML."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from workspaces.files import file_stamps
from workspaces.processes import MIB
from workspaces.runtimes.protocol import (
    Installation,
    Results,
    Runtime,
    Selection,
    TestOutcome,
    Tools,
    last_words,
)

_MOST_BYTES = 64 * MIB
_OUTCOMES: dict[str, TestOutcome] = {"failure": "failed", "error": "failed", "skipped": "skipped"}


class OtherRuntime(Runtime):
    """Any language, with the user's own commands to set up and to test."""

    name = "other"
    test_files = (
        *("test/", "tests/", "spec/", "/t/", "test_*", "*_test.*", "*_spec.*", "*.test.*"),
        *("*Test.*", "*Tests.*"),
    )
    built = ("target", "build")


def run_command(installation: Installation, command: str, selection: Selection) -> Results:
    """Run a shell line, and read each report that it writes: in the project, or at $JUNIT_XML."""
    checkout = installation.checkout
    report = Tools(env={"JUNIT_XML": f"{checkout.shared_inside}/junit.xml"})
    places = (checkout.root, checkout.shared.source)
    before = [file_stamps(place) for place in places]
    outcome = replace(installation, tools=installation.tools + report).run(
        ["sh", "-c", f"exec >&2\n{command}"], seconds=selection.seconds_left
    )
    results = Results(output=outcome.stderr)
    for place, stamps in zip(places, before, strict=True):
        for name, stamp in sorted(file_stamps(place).items() - stamps.items()):
            if name.endswith(".xml") and stamp.size <= _MOST_BYTES:
                _read_report(place / name, results)
    if not results.tests or outcome.limit:
        results.unloaded[""] = f"the test command wrote no JUnit XML: {last_words(outcome)}"
    return results


def _read_report(path: Path, results: Results) -> None:
    for case in _cases(path):
        test = f"{case.get('classname') or case.get('file', '')}::{case.get('name', '')}"
        marks = [child for child in case if child.tag in _OUTCOMES]
        seconds = 0.0
        with suppress(ValueError):
            seconds = float(case.get("time", 0))
        if marks:
            message = marks[0].get("message") or marks[0].text or ""
            results.add(test, _OUTCOMES[marks[0].tag], message, seconds)
        # Of several cases with one name, any that fails decides.
        elif test not in results.tests:
            results.add(test, "passed", seconds=seconds)


def _cases(path: Path) -> Iterator[ElementTree.Element]:
    if path.is_file() and not path.is_symlink():
        with suppress(ElementTree.ParseError):
            yield from ElementTree.parse(path).iter("testcase")
