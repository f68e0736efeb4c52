"""Start-up, and how a run's cost grows with its trials and its checkpoints.

Run it as `python -m tests.benchmarks.scale`.
"""

import sys
from functools import partial
from itertools import pairwise
from statistics import median

from tests.benchmarks.timing import cost_of, ledger_times, side_by_side
from tests.support.calc import CALC, CONFTEST
from tests.support.commands import COMMAND, ledger_of, report, run_arguments
from tests.support.files import write
from workspaces.files import scratch_folder

CHECKPOINTS = 50
TEST = "def test_add(calc):\n    assert calc('add', '2', '3') == '5'\n"


def start_up():
    click = partial(cost_of, sys.executable, "-c", "import click")
    ours, bare = side_by_side(21, partial(cost_of, COMMAND, "--help"), click)
    print(f"--help: {ours.wall:.3f} s, {ours.wall / bare.wall:.1f} times `import click`.")


def trials(scratch):
    task = write(scratch / "calc", CALC)

    def cost(count):
        out = scratch / f"trials-{count}"
        options = ("--trials", count, "--checkpoints", 1, "--jobs", 2)
        taken = cost_of(COMMAND, *run_arguments(task, "reference", out, *options))
        assert report(out)["summary"]["solved"] == count
        return taken

    _, few, many = map(cost, (1, 50, 500))
    print(f"50 trials: {few.wall:.1f} s and {few.megabytes:.0f} MB. 500 trials:", end=" ")
    print(f"{many.wall / few.wall:.1f} and {many.megabytes / few.megabytes:.2f} times that.")


def long_trajectory(modules):
    """Each step writes one of so many modules, and runs one test."""
    steps = ", ".join(["{title: More, include_prior_tests: false}"] * CHECKPOINTS)
    files = {
        "trajectory.yaml": f"format: 1\nentry_file: calc.py\ncheckpoints: [{steps}]\n",
        "tests/conftest.py": CONFTEST,
        "solutions/checkpoint_1/calc.py": "print(5)\n",
    }
    for n in range(1, CHECKPOINTS + 1):
        module = "".join(f"def f{k}(a):\n    return a * {n} + {k}\n" for k in range(20))
        files[f"solutions/checkpoint_{n}/module_{n % modules}.py"] = module
        files |= {f"checkpoint_{n}.md": "# More\n", f"tests/test_checkpoint_{n}.py": TEST}
    return files


def checkpoints(scratch, modules):
    task, out = write(scratch / "long", long_trajectory(modules)), scratch / "checkpoints"
    cost_of(COMMAND, *run_arguments(task, "reference", out))
    assert report(out)["summary"]["solved"] == CHECKPOINTS
    lines = [line for line in ledger_of(out, "long") if line["kind"] in ("start", "source")]
    seconds = [after - before for before, after in pairwise(ledger_times(lines))]
    first, last = median(seconds[:10]), median(seconds[-10:])
    print(f"With {modules} modules, a checkpoint among the first ten: {first:.2f} s.", end=" ")
    print(f"Among the last ten: {last:.2f} s.")


if __name__ == "__main__":
    start_up()
    with scratch_folder() as folder:
        for count in (1, CHECKPOINTS):
            checkpoints(folder / str(count), count)
        trials(folder)
