"""Finding the answer for the project in the current folder."""

from contextlib import suppress
from dataclasses import replace
from itertools import chain

from pinionlib.clashes import Clash
from pinionlib.faults import STUCK_STATUS, Fault
from pinionlib.index import read_index
from pinionlib.manifest import read_manifest
from pinionlib.model import Graph
from pinionlib.search import Search
from pinionlib.selection import Selection


def find_answer(lock: Graph) -> Selection:
    start = Selection.start(read_manifest())
    index = read_index()
    releases = {release.id: release for release in chain(*index.values())}
    yanked = {each for each in releases.values() if each.yanked and each.id not in lock}
    search = Search(index, yanked)
    try:
        answer = search.complete(start)
    except Clash:
        raise Fault("no-solution", "no choice obeys the rules", STUCK_STATUS) from None
    for locked in sorted(lock.keys() & releases.keys()):
        rivals = {release for release in index[locked.name] if locked.rivals(release.id)}
        holding = replace(search, barred=search.barred | rivals)
        with suppress(Clash):
            # An answer that already obeys the hold is still the preferred one.
            if not rivals.isdisjoint(answer.chosen):
                answer = holding.complete(start)
            search = holding
    return answer
