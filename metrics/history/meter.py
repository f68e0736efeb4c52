"""Measure the snapshots of one workspace, each at about the cost of what changed in it."""

from collections.abc import Collection
from functools import lru_cache

from metrics.history.footprint import Footprint, footprint_between
from metrics.history.repository import Repository
from metrics.history.stored_files import StoredFiles
from metrics.source.measuring import survey_as_scbench
from metrics.source.profiles import SCBENCH, WORKSPACE
from metrics.source.results import Measurement
from metrics.source.tree import Tree


class SnapshotMeter:
    """The measurer of one repository's trees, which it takes by their ids, in any order.

    Files that were `executed` are Python source, by any name.
    """

    def __init__(self, repository: Repository) -> None:
        self._strict, self._scbench = Tree(WORKSPACE), Tree(SCBENCH)
        self._files = lru_cache(maxsize=2)(lambda tree: StoredFiles(repository, tree))

    def strict(self, tree: str, executed: Collection[str] = ()) -> Measurement:
        return self._files(tree).survey(executed).measurement(self._strict)

    def scbench(self, tree: str) -> Measurement:
        return survey_as_scbench(self._files(tree)).measurement(self._scbench)

    def footprint(self, old: str, new: str, executed: Collection[str] = ()) -> Footprint | None:
        return footprint_between(self._files(old), self._files(new), executed)
