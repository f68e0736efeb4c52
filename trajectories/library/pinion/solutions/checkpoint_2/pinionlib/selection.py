"""The decisions made so far."""

from dataclasses import dataclass

from pinionlib.clashes import Cause, Clash
from pinionlib.model import PROJECT, Graph, Release, Requirement


@dataclass(frozen=True)
class Selection:
    """Each chosen release is kept with the requirement that first chose it."""

    chosen: dict[Release, Requirement]
    open: dict[Requirement, Cause]
    settled: dict[Requirement, Release]

    @classmethod
    def start(cls, project: Release) -> "Selection":
        return cls({}, dict.fromkeys(project.requires, Cause()), {})

    def settle(self, requirement: Requirement, release: Release) -> "Selection":
        """The selection in which the release meets the requirement. Raises Clash if it cannot."""
        for other, chooser in self.chosen.items():
            if release.id.rivals(other.id):
                raise Clash(Cause({requirement, chooser}))
        chosen = {release: requirement} | self.chosen
        still_open = {each: cause for each, cause in self.open.items() if each is not requirement}
        if release not in self.chosen:
            still_open |= dict.fromkeys(release.requires, Cause({requirement}))
        return Selection(chosen, still_open, self.settled | {requirement: release})

    def next_open(self) -> tuple[Requirement, Cause] | None:
        """The requirement whose turn it is, and why it is needed."""
        return min(self.open.items(), key=lambda entry: entry[0].name, default=None)

    def graph(self) -> Graph:
        graph: Graph = {PROJECT: set()} | {release.id: set() for release in self.chosen}
        for requirement, release in self.settled.items():
            graph[requirement.owner].add(release.id)
        return graph
