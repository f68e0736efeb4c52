"""Finding the answer for the project in the current folder."""

from itertools import chain

from pinionlib.clashes import Clash
from pinionlib.faults import STUCK_STATUS, Fault
from pinionlib.index import read_index
from pinionlib.manifest import read_manifest
from pinionlib.search import Search
from pinionlib.selection import Selection


def find_answer() -> Selection:
    start = Selection.start(read_manifest())
    index = read_index()
    yanked = {each for each in chain(*index.values()) if each.yanked}
    try:
        return Search(index, yanked).complete(start)
    except Clash:
        raise Fault("no-solution", "no choice obeys the rules", STUCK_STATUS) from None
