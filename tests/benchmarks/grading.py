"""A run of the reference beside bare pytest on the same tests.

Run it as `python -m tests.benchmarks.grading PROBLEM...`, with SlopCodeBench problems that have no
assets. Bare pytest runs their code with no sandbox.
"""

import shutil
import sys
from functools import partial
from pathlib import Path
from statistics import median
from xml.etree import ElementTree

from metrics.grading.grader import Grader
from metrics.grading.session import TESTS_FOLDER
from tests.benchmarks.timing import Cost, cost_of, ledger_times, side_by_side
from tests.support.commands import COMMAND, ledger_of, report, run_arguments
from trajectories.loading import load_folder
from trajectories.solutions import lay_out_solution
from workspaces.files import digest_of, remove, scratch_folder
from workspaces.processes import Limits
from workspaces.runtimes.python.environments import Environments
from workspaces.sandboxes import Bubblewrap

# The first checkpoints are the smallest, so the harness's own time shows most in them.
CHECKPOINTS, ROUNDS = 3, 3


def bare_pytest(trajectory, step, folder):
    """It has the grader's environments, and keeps its bytecode from round to round."""
    folder.mkdir()
    lay_out_solution(trajectory, step.number, folder)
    sandbox = Bubblewrap()
    grader = Grader(trajectory, Environments(sandbox.python(trajectory.python), sandbox), Limits())
    pytest_setup, _ = grader.set_up(step, folder, digest_of(folder))
    shutil.copytree(trajectory.tests, folder / TESTS_FOLDER)
    (folder / "pytest.ini").write_text("[pytest]\n")
    entrypoint = (
        f"{pytest_setup.solution_environment.folder}/bin/python {folder / trajectory.entry_file}"
    )
    return partial(
        cost_of,
        *(pytest_setup.tests_environment.folder / "bin/python", "-m", "pytest", "-q", "--tb=short"),
        *(f"--entrypoint={entrypoint}", f"--checkpoint={step.name}", "--junitxml=results.xml"),
        *(f"{TESTS_FOLDER}/{file}" for file in trajectory.test_files(step)),
        cwd=folder,
    )


def bare_counts(folder):
    suite = ElementTree.parse(folder / "results.xml").find("testsuite")
    total, *others = (int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped"))
    return total - sum(others), total


def our_counts(out):
    groups = [row["tests"].values() for row in report(out)["checkpoints"]]
    return [tuple(sum(n[key] for n in each) for key in ("passed", "total")) for each in groups]


def compare(problem, scratch):
    trajectory = load_folder(problem)
    folders = {scratch / step.name: step for step in trajectory.checkpoints[:CHECKPOINTS]}
    steps = [bare_pytest(trajectory, step, folder) for folder, step in folders.items()]

    def bare():
        return Cost(*map(sum, zip(*(step() for step in steps), strict=True)))

    once = []

    def ours(jobs):
        """From the first turn to the last line of the ledger."""
        remove(out := scratch / f"jobs-{jobs}")
        options = ("--jobs", jobs, "--checkpoints", CHECKPOINTS)
        whole = cost_of(COMMAND, *run_arguments(problem, "reference", out, *options))
        times = ledger_times(ledger_of(out, trajectory.name))
        once.append(whole.wall - (times[-1] - times[0]))
        return whole._replace(wall=times[-1] - times[0])

    bare(), ours(2)
    theirs, one, two = side_by_side(ROUNDS, bare, partial(ours, 1), partial(ours, 2))
    counts = list(map(bare_counts, folders))
    assert our_counts(scratch / "jobs-1") == our_counts(scratch / "jobs-2") == counts
    print(f"{trajectory.name}: {len(counts)} checkpoints, {sum(n for _, n in counts)} tests.")
    print(f"  Bare pytest: {theirs.wall:.1f} s.", end=" ")
    print(f"One job: {one.wall / theirs.wall:.2f} times. Two: {two.wall / theirs.wall:.2f}.")
    print(f"  Once a command, to start, check the tests and report: {median(once):.1f} s.")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        with scratch_folder() as folder:
            compare(Path(argument).resolve(), folder)
