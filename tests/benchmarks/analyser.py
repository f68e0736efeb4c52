"""The analyser beside its peers.

Run it as `python -m tests.benchmarks.analyser DJANGO SNAPSHOT REPO`, with scb-check and wily on
PATH. DJANGO is that package's folder, SNAPSHOT a small program, and REPO a clone to walk.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

from tests.benchmarks.timing import cost_of, side_by_side
from tests.support.commands import COMMAND
from tests.support.files import write
from workspaces.files import scratch_folder


def measuring(path, *options):
    return partial(cost_of, COMMAND, "measure", path, "--no-cache", *options)


def against_scb_check(path, rounds, scratch):
    peer = partial(cost_of, "scb-check", "check", "--include-all", path, "--report", cwd=scratch)
    ours, single, theirs = side_by_side(rounds, measuring(path), measuring(path, "--jobs=1"), peer)
    print(f"measure {path.name}, in {ours.megabytes:.0f} MB. scb-check: {theirs.cpu:.2f} s.")
    for jobs, cost in (("All cores", ours), ("One job", single)):
        print(f"  {jobs}: {cost.cpu:.2f} s. Ratio: {cost.cpu / theirs.cpu:.3f}.")


def against_wily(repository, scratch):
    clone, cache = scratch / "clone", {"LONGWATCH_CACHE_DIR": str(scratch / "cache")}
    subprocess.run(["git", "clone", "-q", repository, clone], check=True)
    walk = partial(cost_of, COMMAND, "history", clone, "--format", "json", env=cache)
    walk()
    fresh, cached = side_by_side(3, partial(walk, "--no-cache"), walk)
    wily = cost_of("wily", "--cache", scratch / "wily", "build", "-n", 100, ".", cwd=clone)
    print(f"history: {fresh.cpu:.2f} s. wily, for 100 commits: {wily.cpu:.1f} s.")
    print(f"Cached: {fresh.cpu / cached.cpu:.1f} times less CPU time,", end=" ")
    print(f"and {fresh.wall / cached.wall:.1f} times less wall time.")


def nest(number, depth):
    levels = "".join(f"{' ' * n}if a > {n}:\n{' ' * n} a = go(a)\n" for n in range(1, depth + 1))
    return f"def f{number}(a):\n{levels}"


def growth(scratch):
    shapes = {
        "files": lambda n: {f"{k}.py": nest(k, 5) * 20 for k in range(30 * n)},
        "one file": lambda n: {"a.py": "".join(nest(k, 5) for k in range(600 * n))},
        "deep functions": lambda n: {f"{k}.py": nest(k, 90) for k in range(30 * n)},
        "depth": lambda n: {f"{k}.py": nest(k, 9 * n) for k in range(300)},
    }
    for name, files in shapes.items():
        small, large = (write(scratch / f"{name}-{n}", files(n)) for n in (1, 10))
        once, tenfold = side_by_side(3, measuring(small, "--jobs=1"), measuring(large, "--jobs=1"))
        print(f"Ten times the {name}: {tenfold.cpu / once.cpu:.1f} times {once.cpu:.2f} s.")


if __name__ == "__main__":
    django, snapshot, repository = (Path(argument).resolve() for argument in sys.argv[1:])
    with scratch_folder() as folder:
        against_scb_check(django, 3, folder)
        against_scb_check(snapshot, 9, folder)
        growth(folder)
        against_wily(repository, folder)
