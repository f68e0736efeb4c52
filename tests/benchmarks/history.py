"""A long history, beside an earlier release.

Run it as `python -m tests.benchmarks.history REVISION REPO [OPTION...]`, where REVISION is a commit
of Longwatch, and the options are those of `history`.
"""

import subprocess
import sys
from functools import partial

from tests.benchmarks.timing import cost_of, side_by_side
from tests.support.commands import COMMAND
from tests.support.files import ROOT
from workspaces.files import scratch_folder

if __name__ == "__main__":
    revision, *options = sys.argv[1:]
    words = ("history", *options, "--no-cache", "--format=json")
    with scratch_folder() as old:
        archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", old], input=archive, check=True)
        earlier = (sys.executable, "-P", "-c", "from runner.cli import main; main()")
        now, then = side_by_side(
            1,
            partial(cost_of, COMMAND, *words),
            partial(cost_of, *earlier, *words, env={"PYTHONPATH": str(old)}),
        )
    print(f"{now.cpu:.0f} s in {now.megabytes:.0f} MB. {revision}: {then.cpu:.0f} s.", end=" ")
    print(f"Ratio: {now.cpu / then.cpu:.2f}.")
