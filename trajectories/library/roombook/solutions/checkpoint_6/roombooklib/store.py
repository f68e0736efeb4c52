"""All sites, which change only by whole steps that are saved first."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from roombooklib.journal import Journal
from roombooklib.model import Step
from roombooklib.site import Site


class Store:
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.sites: defaultdict[str, Site] = defaultdict(Site)
        for name, step in journal:
            self.sites[name].apply(step)

    @contextmanager
    def step(self, name: str, by: str | None) -> Iterator[Site]:
        """A draft of the site. What is done to it takes effect unless the block raises."""
        site = self.sites[name]
        draft = site.draft()
        yield draft
        rooms = [room for key, room in draft.rooms.items() if room != site.rooms.get(key)]
        bookings = [each for key, each in draft.bookings.items() if each != site.bookings.get(key)]
        step = Step(draft.now, by, rooms, bookings)
        self.journal.append(name, step)
        site.apply(step)
