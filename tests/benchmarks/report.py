"""The HTML report of 36 trajectories by 3 trials, filled with copies of a stored run's trials.

Run it as `python -m tests.benchmarks.report RUN`.
"""

import shutil
import sys
from functools import partial
from itertools import cycle
from pathlib import Path

from runner.store.folders import RunFolder
from tests.benchmarks.timing import cost_of, side_by_side
from tests.support.commands import COMMAND
from workspaces.files import scratch_folder

TRAJECTORIES, TRIALS = 36, 3


def enlarge(source, target):
    """Returns how many checkpoints the copy has. Trials that are not whole would cost less."""
    manifest = source.manifest()
    whole = [
        each
        for each in manifest.config.trajectories
        if len(source.trial(each.name, 1).ledger().grades) == each.checkpoints
    ]
    copies = {f"t{n}": each for n, each in zip(range(TRAJECTORIES), cycle(whole))}
    for name, each in copies.items():
        for trial in range(1, TRIALS + 1):
            shutil.copytree(
                source.trial(each.name, 1).path,
                target.trial(name, trial).path,
                ignore=shutil.ignore_patterns("workspace"),
            )
    listed = tuple(each.model_copy(update={"name": name}) for name, each in copies.items())
    config = manifest.config.model_copy(update={"trajectories": listed, "trials": TRIALS})
    origins = {name: manifest.origins[each.name] for name, each in copies.items()}
    changes = {"config": config, "config_hash": config.digest, "origins": origins}
    target.create(manifest.model_copy(update=changes))
    return TRIALS * sum(each.checkpoints for each in listed)


if __name__ == "__main__":
    with scratch_folder() as folder:
        run, page = folder / "run", folder / "report.html"
        checkpoints = enlarge(RunFolder(Path(sys.argv[1])), RunFolder(run))
        build = partial(cost_of, COMMAND, "report", run, "--format", "html", "--output", page)
        [cost] = side_by_side(3, build)
        print(f"{checkpoints} checkpoints: {cost.wall:.1f} s, {page.stat().st_size / 1e6:.1f} MB.")
