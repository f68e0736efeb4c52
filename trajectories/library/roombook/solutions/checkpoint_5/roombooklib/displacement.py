"""What becomes of bookings that lose their space to a higher priority."""

from dataclasses import replace

from roombooklib import occupancy
from roombooklib.model import Booking, Status
from roombooklib.site import Site


def make_way(site: Site, claimants: list[Booking]) -> None:
    """All the displaced leave their space before any of them looks for a room."""
    displaced = []
    for claimant in claimants:
        for rival in occupancy.rivals(site, claimant):
            loser = replace(rival, displaced_by=claimant.id)
            site.put(replace(loser, status=Status.WAITING))
            displaced.append(loser)
    for loser in sorted(displaced, key=lambda each: each.rank):
        rehouse(site, loser)


def rehouse(site: Site, booking: Booking) -> None:
    if rooms := occupancy.available(site, booking.start, booking.end, booking.attendees):
        name = rooms[0].name
        site.put(replace(booking, room=name, turnaround=site.turnaround(name)))
