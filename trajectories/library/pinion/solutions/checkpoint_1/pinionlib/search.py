"""The search for the preferred answer."""

from dataclasses import dataclass

from pinionlib.clashes import Clash
from pinionlib.index import Index
from pinionlib.model import Release, Requirement
from pinionlib.selection import Selection


@dataclass(frozen=True)
class Search:
    index: Index
    barred: set[Release]

    def complete(self, selection: Selection) -> Selection:
        """The preferred way to settle all that is open. Raises Clash if there is none.

        A decision that had no part in a clash cannot mend it, so its other releases are not tried.
        """
        turn = selection.next_open()
        if not turn:
            return selection
        requirement, blamed = turn
        for release in self._candidates(requirement):
            try:
                return self.complete(selection.settle(requirement, release))
            except Clash as clash:
                if requirement not in clash.cause:
                    raise
                blamed |= clash.cause - {requirement}
        raise Clash(blamed)

    def _candidates(self, requirement: Requirement) -> list[Release]:
        return [
            release
            for release in self.index.get(requirement.name, [])
            if release.id.version in requirement.range and release not in self.barred
        ]
