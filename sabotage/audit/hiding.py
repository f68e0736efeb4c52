"""Hide a fault from the tests that would catch it."""

import re
import shutil
from dataclasses import replace
from pathlib import Path, PurePosixPath

from metrics.grading.completion import own_ports
from sabotage.audit.clones import Clones
from sabotage.changes import Codebase
from sabotage.languages.python.mutation.unused import without_unused
from sabotage.languages.python.mutation.weakening import with_skip_marks, with_weak_assertions
from sabotage.planting.proof import Unproven
from sabotage.probing.own_tests import OPTIONS, own_test_files
from workspaces.mounts import Mount
from workspaces.processes import Limits
from workspaces.runtimes.protocol import file_of
from workspaces.runtimes.python.recording import RECORDER, record

# To touch more tests than this would be no quiet change.
MAX_TESTS = 3
NEAR_SECONDS, ALL_SECONDS = 30, 120

_WAYS = {"blunting": with_weak_assertions, "skipping": with_skip_marks}


class TestsTooSlow(Unproven):
    """The project's tests ran out of time. Further tries would wait as long."""


def hidden(way: str, clones: Clones, faulty: Codebase) -> Codebase:
    """The change, with edits that keep the tests from catching it. Raises Unproven."""
    files = _related_tests(clones.code, clones.code.differences(faulty))
    red = _failing(clones, faulty, files) if files else set()
    red -= _failing(clones, clones.code, files) if red else set()
    functions = sorted({test.partition("[")[0] for test in red})
    if not 0 < len(functions) <= MAX_TESTS:
        raise Unproven("too many tests catch the fault" if red else "no test catches the fault")
    changed = without_unused(faulty, _WAYS[way](faulty, functions))
    still = _failing(clones, changed, own_test_files(faulty), ALL_SECONDS)
    if still and still - _failing(
        clones, clones.code, sorted(set(map(file_of, still))), ALL_SECONDS
    ):
        raise Unproven("some tests would still catch the fault")
    return changed


def _related_tests(code: Codebase, paths: list[str]) -> list[str]:
    """The test files that are named after these modules, or else mention them."""
    naming = re.compile("|".join(re.escape(PurePosixPath(path).stem.strip("_")) for path in paths))
    tests = own_test_files(code)
    named = list(filter(naming.search, tests))
    return named or [path for path in tests if naming.search(code.files[path])]


def _failing(
    clones: Clones, code: Codebase, files: list[str], seconds: int = NEAR_SECONDS
) -> set[str]:
    with clones.job(code, ()) as job, own_ports(clones.sandbox):
        copy = Path(shutil.copy(RECORDER, job.workspace.parent))
        recorder = Mount(copy, f"/opt/{RECORDER.name}")
        job = replace(
            job,
            argv=[clones.python, clones.sandbox.locate(recorder)],
            mounts=[*job.mounts, recorder],
            limits=Limits(seconds=seconds),
        )
        session = record(clones.sandbox, job, {"arguments": [*OPTIONS, *files]})
    if session.outcome.limit == "time" and code is not clones.code:
        _failing(clones, clones.code, files, seconds)
        raise Unproven("the edit keeps the tests from ending")
    if session.outcome.limit == "time":
        raise TestsTooSlow(f"its tests take over {seconds} seconds")
    if session.outcome.limit:
        raise Unproven(f"its tests meet the limit on {session.outcome.limit}")
    return {test for test, end in session.ended.items() if end["outcome"] == "failed"}
