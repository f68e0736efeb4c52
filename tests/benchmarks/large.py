"""What one more checkpoint costs on a large starter, against one in an empty workspace.

Run it as `python -m tests.benchmarks.large FOLDER`.
"""

import shutil
import sys
from functools import partial
from pathlib import Path

from tests.benchmarks.scale import TEST
from tests.benchmarks.timing import Cost, cost_of, side_by_side
from tests.support.calc import CONFTEST
from tests.support.commands import COMMAND, report, run_arguments
from tests.support.files import write
from workspaces.files import remove, scratch_folder

FEW, MANY, ROUNDS = 2, 22, 3
# It changes one line, and to something new each time, so that no result can be reused.
AGENT = 'command:echo "print(5) if $(date +%s%N) else None" > calc.py'


def trajectory(folder, starter):
    steps = ", ".join(["{title: More, include_prior_tests: false}"] * MANY)
    files = {"trajectory.yaml": f"format: 1\nentry_file: calc.py\ncheckpoints: [{steps}]\n"}
    for n in range(1, MANY + 1):
        files |= {f"checkpoint_{n}.md": "# More\n", f"tests/test_checkpoint_{n}.py": TEST}
    if starter:
        shutil.copytree(starter, folder / "starter", symlinks=True)
    return write(folder, files | {"tests/conftest.py": CONFTEST})


def run(task, checkpoints):
    """A whole command's cost, and the size of its ledger."""
    out = task.with_name("out")
    cost = cost_of(COMMAND, *run_arguments(task, AGENT, out, "--checkpoints", checkpoints))
    assert report(out)["summary"]["solved"] == checkpoints
    size = next(out.glob("trials/*/1/ledger.jsonl")).stat().st_size
    remove(out)
    return cost, size


def one_more(task):
    """Here, `megabytes` is what the ledger grows by."""
    (few, small), (many, large) = run(task, FEW), run(task, MANY)
    more = (many.cpu - few.cpu, many.wall - few.wall, (large - small) / 1e6)
    return Cost(*(each / (MANY - FEW) for each in more))


if __name__ == "__main__":
    with scratch_folder() as scratch:
        starters = {"empty": None, "large": Path(sys.argv[1])}
        tasks = [trajectory(scratch / name, starter) for name, starter in starters.items()]
        for task in tasks:
            run(task, 1)
        costs = side_by_side(ROUNDS, *(partial(one_more, task) for task in tasks))
    for name, cost in zip(starters, costs, strict=True):
        print(f"{name}: {cost.cpu:.2f} CPU s, {cost.wall:.2f} s, {cost.megabytes * 1e3:.0f} kB")
    print(f"{costs[1].cpu / costs[0].cpu:.1f} times the CPU time")
