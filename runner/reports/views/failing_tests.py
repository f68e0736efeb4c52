"""The tests that do not pass at a checkpoint, with the newly failing ones first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse
from operator import attrgetter

from metrics.grading.results import HiddenTest
from runner.scoring.run_results import CheckpointRow
from runner.store.ledger import Ledger

BROKE, NEW, PLANTED, OLDER, SKIPPED = _KINDS = (
    "Tests that passed before and fail now",
    "New tests that fail",
    "Tests that a plant broke",
    "Older tests that fail",
    "Skipped tests, which count as not passed",
)
# A runner's lines of progress and of passes: pytest's, Go's and Node's.
_SAYS_NOTHING = re.compile(
    r"PASSED |\S+::.* PASSED\b|.* \[ *\d+%\]$|\s*(=== (RUN|PAUSE|CONT)|--- PASS|[✓✔]|ok \d)"
)
_BARE_ERROR = re.compile(r"[\w.]*[A-Z]\w*(Error|Exception|Iteration|Exit|Interrupt):?")


def failing_tests(row: CheckpointRow, ledger: Ledger) -> dict[str, list[HiddenTest]]:
    """The tests under their headings, from the most telling down."""
    if not (record := ledger.grades.get(row.checkpoint)):
        return {}
    kinds, found = _kinds(row, ledger), {kind: list[HiddenTest]() for kind in _KINDS}
    for test in filterfalse(attrgetter("passed"), record.grade.tests):
        usual = OLDER if test.group == "regression" else NEW
        found[SKIPPED if test.outcome == "skipped" else kinds.get(test.id, usual)].append(test)
    return {kind: tests for kind, tests in found.items() if tests}


def _kinds(row: CheckpointRow, ledger: Ledger) -> dict[str, str]:
    """The heading for each test that has a past, should it fail."""
    earlier = ledger.grades.get(row.checkpoint - 1)
    kinds = {test.id: OLDER for test in (earlier.grade.tests if earlier else ())}
    broke = [*(row.newly_regressed or ()), *((row.follow_up and row.follow_up.broke) or ())]
    return kinds | dict.fromkeys(row.broken_by_plants or (), PLANTED) | dict.fromkeys(broke, BROKE)


def with_messages(tests: Sequence[HiddenTest]) -> Iterator[str]:
    """Each message once, below the first test that gave it. The other tests follow at the end."""
    by_message: dict[str, list[str]] = {}
    for test in tests:
        name = f"{test.id} (timed out)" if test.outcome == "timed_out" else test.id
        by_message.setdefault(in_words(test.message), []).append(name)
    for message, (first, *others) in by_message.items():
        yield f"{first}, and {len(others)} more below" if others else first
        yield from (*(f"    {line}" for line in message.splitlines()), "")
    for first, *others in by_message.values():
        yield from [f"Like {first}:", *(f"    {name}" for name in others)] if others else ()


def in_words(message: str) -> str:
    """A message as it is, or a sentence where it is only the name of an exception."""
    name = message.strip()
    if not _BARE_ERROR.fullmatch(name):
        return message
    cause = " It looked for an item and found none." * name.startswith("StopIteration")
    return f"The test ended in {name.rstrip(':')}, with no message.{cause}"


def without_passes(output: Iterable[str]) -> Iterator[str]:
    return (line.rstrip("\n") for line in output if not _SAYS_NOTHING.match(line))
