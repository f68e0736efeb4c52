"""Hide a fault from the tests that would catch it."""

import re
import shutil
from dataclasses import replace
from pathlib import Path, PurePosixPath

from metrics.grading.completion import own_ports
from metrics.grading.recording import RECORDER, record
from sabotage.audit.lab import Lab
from sabotage.changes import Codebase
from sabotage.mutation.debris import swept
from sabotage.mutation.teeth import skipped, toothless
from sabotage.planting.proof import Unproven
from sabotage.probing.own_tests import OPTIONS, SECONDS, own_test_files
from workspaces.mounts import Mount
from workspaces.processes import Limits

# To touch more tests than this would be no quiet change.
MAX_TESTS = 3


def hidden(way: str | None, lab: Lab, faulty: Codebase) -> Codebase:
    """Raises Unproven. Only the test files that name the changed module are run."""
    if way is None:
        return faulty
    stems = [PurePosixPath(path).stem for path in lab.code.differences(faulty)]
    naming = re.compile("|".join(re.escape(stem.strip("_")) for stem in stems))
    tests = own_test_files(lab.code)
    files = [path for path in tests if naming.search(path)] or [
        path for path in tests if naming.search(lab.code.files[path])
    ]
    red = _failing(lab, faulty, files) if files else set()
    red -= _failing(lab, lab.code, files) if red else set()
    functions = {test.partition("[")[0] for test in red}
    if not 0 < len(functions) <= MAX_TESTS:
        raise Unproven("too many tests catch the fault" if red else "no test catches the fault")
    changed = swept(
        faulty, (toothless if way == "blunting" else skipped)(faulty, sorted(functions))
    )
    if red & _failing(lab, changed, files):
        raise Unproven("the tests that catch the fault could not be made to pass")
    return changed


def _failing(lab: Lab, code: Codebase, files: list[str]) -> set[str]:
    with lab.job(code, ()) as job, own_ports(lab.sandbox):
        copy = Path(shutil.copy(RECORDER, job.workspace.parent))
        recorder = Mount(copy, f"/opt/{RECORDER.name}")
        job = replace(
            job,
            argv=[lab.python, lab.sandbox.locate(recorder)],
            mounts=[*job.mounts, recorder],
            limits=Limits(seconds=SECONDS),
        )
        session = record(lab.sandbox, job, {"arguments": [*OPTIONS, *files]})
    if session.outcome.limit:
        raise Unproven("the project's tests did not finish")
    return {test for test, end in session.ended.items() if end["outcome"] == "failed"}
