"""The decisions made so far."""

from dataclasses import dataclass

from pinionlib.clashes import Cause, Clash
from pinionlib.manifest import Manifest
from pinionlib.model import Release, Requirement
from pinionlib.usage import Usage


@dataclass(frozen=True)
class Selection:
    """Each chosen release is kept with the requirement that first chose it."""

    chosen: dict[Release, Requirement]
    usages: list[Usage]

    @classmethod
    def start(cls, manifest: Manifest) -> "Selection":
        return cls({}, [Usage.start(manifest.project, each) for each in manifest.platforms])

    def settle(self, requirement: Requirement, release: Release) -> "Selection":
        """The selection in which the release meets the requirement. Raises Clash if it cannot."""
        for other, chooser in self.chosen.items():
            if release.excludes(other):
                raise Clash(Cause({requirement, chooser}))
        chosen = {release: requirement} | self.chosen
        return Selection(chosen, [usage.settle(requirement, release) for usage in self.usages])

    def next_open(self) -> tuple[Requirement, Cause] | None:
        """The requirement whose turn it is, and why it is in force."""
        return min(
            (entry for usage in self.usages for entry in usage.open().items()),
            key=lambda entry: (entry[0].name, entry[0].owner, entry[0].position),
            default=None,
        )
