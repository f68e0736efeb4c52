"""How often the default gate fails, and how long it holds up a commit.

Run it as `python -m tests.benchmarks.gate STAGED REPO...`. STAGED is a clone with a staged change.
"""

import json
import subprocess
import sys
from functools import partial
from itertools import islice

from tests.benchmarks.timing import cost_of, side_by_side
from tests.support.commands import COMMAND

COMMITS = 100


def verdicts(repository):
    """The verdict on each first-parent commit that changes source, newest first."""
    log = ["git", "rev-list", "--first-parent", "--min-parents=1", "HEAD"]
    for sha in subprocess.check_output(log, cwd=repository, text=True).split():
        words = [COMMAND, "gate", repository, "--base", f"{sha}~", "--head", sha, "--format=json"]
        result = json.loads(subprocess.run(words, capture_output=True).stdout)
        if result["changed"]:
            yield result["verdict"]


def time_staged(repository):
    commands = (COMMAND, "gate", "--staged"), (COMMAND, "--help"), ("git", "diff", "--cached")
    runs = [partial(cost_of, *command, cwd=repository) for command in commands]
    runs[0]()
    gate, start, diff = (cost.wall for cost in side_by_side(41, *runs))
    print(f"Staged: {gate:.2f} s. --help and git diff: {start + diff:.2f} s.", end=" ")
    print(f"Ratio: {gate / (start + diff):.2f}.")


if __name__ == "__main__":
    staged, *repositories = sys.argv[1:]
    time_staged(staged)
    for repository in repositories:
        found = list(islice(verdicts(repository), COMMITS))
        print(f"{repository}: {len(found) - found.count('passed')} of {len(found)} do not pass.")
