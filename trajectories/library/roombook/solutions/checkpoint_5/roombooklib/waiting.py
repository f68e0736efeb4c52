"""The waiting list, and what the passing of time does to it and to holds."""

from dataclasses import replace

from roombooklib import occupancy
from roombooklib.model import Status
from roombooklib.site import Site


def serve(site: Site) -> None:
    """Admit each waiting booking whose space is free."""
    for booking in sorted(site.bookings.values(), key=lambda each: each.rank):
        if booking.status == Status.WAITING and not occupancy.rivals(site, booking):
            site.put(booking.admitted(site.now))


def tick(site: Site, target: int) -> None:
    """Move the clock towards a time, no further than the next moment at which something expires."""
    pending = [booking for booking in site.bookings.values() if booking.deadline]
    site.now = min([target, *(booking.deadline for booking in pending)])
    for booking in pending:
        if booking.deadline == site.now:
            site.put(replace(booking, status=Status.EXPIRED))
    serve(site)
