"""What mining costs beside the test runs that it needs.

python -m tests.benchmarks.mining REPOSITORY [TRAJECTORIES]
"""

import os
import resource
import sys
import tempfile

import runner


def main(repository, trajectories="1"):
    with tempfile.TemporaryDirectory() as scratch:
        # An empty cache, so that every install is paid for.
        os.environ["LONGWATCH_CACHE_DIR"] = f"{scratch}/cache"
        mined = runner.mine(repository, out=f"{scratch}/tasks", trajectories=int(trajectories))
    cores = os.cpu_count()
    used = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    own, children = (each.ru_utime + each.ru_stime for each in used)
    print(f"{len(mined.trajectories)} trajectories in {mined.seconds:.0f} s on {cores} cores")
    print(f"{mined.test_runs} test runs took {mined.test_seconds:.0f} s")
    print(f"time on all cores, over that: {mined.seconds * cores / mined.test_seconds:.2f}")
    print(f"CPU seconds: {own:.0f} in Longwatch, {children:.0f} in its children")


if __name__ == "__main__":
    main(*sys.argv[1:])
