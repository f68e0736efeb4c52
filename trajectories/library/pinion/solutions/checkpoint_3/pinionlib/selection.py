"""The decisions made so far."""

from dataclasses import dataclass

from pinionlib.clashes import Cause, Clash
from pinionlib.model import Release, Requirement
from pinionlib.usage import Usage


@dataclass(frozen=True)
class Selection:
    """Each chosen release is kept with the requirement that first chose it."""

    chosen: dict[Release, Requirement]
    usage: Usage

    @classmethod
    def start(cls, project: Release) -> "Selection":
        return cls({}, Usage.start(project))

    def settle(self, requirement: Requirement, release: Release) -> "Selection":
        """The selection in which the release meets the requirement. Raises Clash if it cannot."""
        for other, chooser in self.chosen.items():
            if release.id.rivals(other.id):
                raise Clash(Cause({requirement, chooser}))
        chosen = {release: requirement} | self.chosen
        return Selection(chosen, self.usage.settle(requirement, release))

    def next_open(self) -> tuple[Requirement, Cause] | None:
        """The requirement whose turn it is, and why it is in force.

        Those on decided packages go first, so that their features count before the next decision.
        """
        decided = {release.id.name for release in self.chosen}
        return min(
            self.usage.open().items(),
            key=lambda entry: (entry[0].name not in decided, entry[0].name),
            default=None,
        )
