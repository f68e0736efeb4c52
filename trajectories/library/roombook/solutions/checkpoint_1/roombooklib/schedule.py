"""The rules by which bookings get their rooms."""

from roombooklib import occupancy
from roombooklib.faults import refuse_over, require
from roombooklib.model import Booking
from roombooklib.site import Site

LONGEST_MINUTES = int("{{ needle: longest }}")


def save(site: Site, booking: Booking) -> None:
    """Put a new or changed booking into the site, unless it breaks a rule."""
    require(booking.start < booking.end)
    require(booking.room in site.rooms, "unknown_room")
    require(booking.end - booking.start <= LONGEST_MINUTES, "too_long")
    require(booking.attendees <= site.rooms[booking.room].capacity, "too_small")
    refuse_over((other.id for other in occupancy.rivals(site, booking)), "conflict")
    site.put(booking)
