"""The footprints of a trajectory's reference solutions."""

import threading
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from metrics.history.footprint import Footprint, read_footprint
from metrics.history.meter import SnapshotMeter
from metrics.history.repository import Repository
from trajectories import Trajectory
from trajectories.solutions import has_reference, lay_out_solution
from workspaces.files import scratch_folder
from workspaces.git.snapshots import Snapshots


class ReferenceFootprints:
    """The references' footprints, each measured once for all the trials of a command."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._measured: dict[Hashable, list[Footprint | None]] = {}

    def at(self, trajectory: Trajectory, number: int, last: int) -> Footprint | None:
        """The footprint for one of the checkpoints up to the `last`. A stored one goes first."""
        if not 0 < number <= last:
            return None
        stored = trajectory.folder / "solutions" / f"checkpoint_{number}.json"
        if stored.exists():
            return read_footprint(stored)
        if not has_reference(trajectory, number):
            return None
        key = (trajectory.folder, last, *sorted(trajectory.drawn.items()))
        with self._lock:
            if key not in self._measured:
                self._measured[key] = _measure(trajectory, last)
            return self._measured[key][number - 1]


def _measure(trajectory: Trajectory, last: int) -> list[Footprint | None]:
    """Each step's footprint. They are measured together, so the starter is copied only once."""
    with scratch_folder() as scratch:
        snapshots = Snapshots(scratch / "snapshots.git")
        trees = [
            snapshots.take(code, parent=None, message="", assets=trajectory.unsaved).tree
            for code in _versions(trajectory, last, scratch / "reference")
        ]
        meter = SnapshotMeter(Repository.bare(snapshots.folder))
        return [meter.footprint(old, new) for old, new in pairwise(trees)]


def _versions(trajectory: Trajectory, last: int, folder: Path) -> Iterator[Path]:
    """One folder, with the starter in it and then each reference, for as long as there is one."""
    folder.mkdir()
    lay_out_solution(trajectory, 0, folder)
    yield folder
    # SlopCodeBench's solutions each replace the whole workspace, the starter included.
    starter = trajectory.starter if trajectory.format == "scbench" else None
    for step in trajectory.checkpoints[:last]:
        if has_reference(trajectory, step.number):
            lay_out_solution(replace(trajectory, starter=starter, checkpoints=(step,)), 1, folder)
            yield folder
