"""The search for the preferred answer."""

from dataclasses import dataclass

from pinionlib.clashes import Clash
from pinionlib.index import Index
from pinionlib.model import Graph, Release, Requirement
from pinionlib.overrides import Overrides
from pinionlib.selection import Selection


@dataclass(frozen=True)
class Search:
    index: Index
    overrides: Overrides
    lock: Graph
    barred: set[Release]

    def complete(self, selection: Selection) -> Selection:
        """The preferred way to settle all that is open. Raises Clash if there is none.

        A decision that had no part in a clash cannot mend it, so its other releases are not tried.
        """
        turn = selection.next_open()
        if not turn:
            return selection
        requirement, blamed = turn
        for release in self._ranked(requirement, selection):
            try:
                return self.complete(selection.settle(requirement, release))
            except Clash as clash:
                if requirement not in clash.cause:
                    raise
                blamed |= clash.cause - {requirement}
        raise Clash(blamed)

    def _candidates(self, requirement: Requirement) -> list[Release]:
        target = self.overrides.target(requirement)
        return [
            release
            for release in self.index.get(target.name, [])
            if release.offers[target.name] in target.range and release not in self.barred
        ]

    def _ranked(self, requirement: Requirement, selection: Selection) -> list[Release]:
        """The candidates, most preferred first. Ties keep the order of the index."""
        listed = self.lock.get(requirement.owner, set())
        return sorted(
            self._candidates(requirement),
            key=lambda release: (
                release.id not in listed,
                release not in selection.chosen,
                release.id not in self.lock,
            ),
        )
