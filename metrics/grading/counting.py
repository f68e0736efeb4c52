"""Tell new tests from regression tests by running them, for amendments that a person wrote."""

from collections.abc import Callable, Iterator

from metrics.errors import BrokenTests
from trajectories import Checkpoint, Trajectory
from trajectories.solutions import has_reference
from trajectories.suites import CountedTests
from workspaces.files import files_under
from workspaces.runtimes.protocol import Results, file_of

# The results of the tests of one checkpoint (the second number) on the reference of another.
RunOnReference = Callable[[int, int], Results]


def count_tests(trajectory: Trajectory, last: int, run: RunOnReference) -> Iterator[CountedTests]:
    """The tests that count at each checkpoint up to the `last`.

    The starter's count if they pass on it twice. One that an amendment adds counts even if the
    reference fails it, so that `check` shows the mistake.
    """
    first = run(0, 0)
    known, counted = set(first.tests), first.passed & run(0, 0).passed
    if first.passing_share < 0.5:
        raise BrokenTests(f"{trajectory.starter}: its own suite does not pass ({first.complaint})")
    code = 0
    for step in trajectory.checkpoints[:last]:
        before = after = run(code, step.number)
        if has_reference(trajectory, step.number):
            after = run(code := step.number, step.number)
        written = _written_files(trajectory, step)
        _require_tests(step, after, written)
        ran = {test for test, result in after.tests.items() if result.outcome != "skipped"}
        kept = {test for test in counted if test in after.tests or not _is_in(test, step, written)}
        new = (ran - known | kept & after.passed) - before.passed
        found = step.counted or CountedTests.of(new, (kept | ran - known) - new)
        known, counted = known | ran, {*found.new, *found.regression}
        yield found


def _written_files(trajectory: Trajectory, step: Checkpoint) -> set[str]:
    """The files that a step adds to the suite or changes, as the tests' ids name them."""
    assert trajectory.suite is not None
    roots = [root / trajectory.suite.folder for root in (step.tests, step.solution) if root]
    return {path.relative_to(root).as_posix() for root in roots for path in files_under(root)}


def _is_in(test: str, step: Checkpoint, written: set[str]) -> bool:
    """Whether the step may have deleted this test on purpose."""
    file = file_of(test)
    return file in written or any(f"/{path}/" in f"/{file}/" for path in step.removes)


def _require_tests(step: Checkpoint, results: Results, written: set[str]) -> None:
    empty = (written | {""}) - set(map(file_of, results.tests))
    for file in sorted(empty & results.unloaded.keys()):
        raise BrokenTests(
            f"tests/{step.name}/{file}: these tests do not load ({results.unloaded[file]}). Mend "
            f"them, or add the code that they need to solutions/{step.name}"
        )
