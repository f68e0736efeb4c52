"""Who is in whose way, and what is left free."""

from roombooklib.model import Booking, Room
from roombooklib.site import Site


def occupants(site: Site, room: str, start: int, end: int) -> list[Booking]:
    """The bookings that occupy some of a room's space during some of a period."""
    rooms = site.sharing(room)
    return [
        other
        for other in site.bookings.values()
        if other.occupies and other.room in rooms and other.start < end and start < other.cleared
    ]


def rivals(site: Site, booking: Booking) -> list[Booking]:
    """The other bookings with which a booking collides."""
    found = occupants(site, booking.room, booking.start, booking.cleared)
    return [other for other in found if other.id != booking.id]


def gaps(site: Site, room: str, start: int, end: int) -> list[tuple[int, int]]:
    """The longest stretches of a period that a new booking of the room could take."""
    turnaround = site.turnaround(room)
    found = []
    for other in sorted(
        occupants(site, room, start, end + turnaround), key=lambda each: each.start
    ):
        found.append((start, other.start - turnaround))
        start = max(start, other.cleared)
    return [(first, last) for first, last in [*found, (start, end)] if first < last]


def available(site: Site, start: int, end: int, attendees: int = 1) -> list[Room]:
    """The rooms that could take a meeting, the best fit first."""
    rooms = [
        room
        for room in site.rooms.values()
        if room.capacity >= attendees and (start, end) in gaps(site, room.name, start, end)
    ]
    return sorted(rooms, key=lambda room: (room.capacity, room.name))
