"""The rules by which bookings get their rooms."""

from dataclasses import replace

from roombooklib import occupancy
from roombooklib.faults import refuse_over, require
from roombooklib.model import Booking
from roombooklib.site import Site

LONGEST_MINUTES = int("{{ needle: longest }}")


def check(site: Site, bookings: list[Booking]) -> None:
    """Each rule is tried on all of them before the next, since faults have an order."""
    require(all(each.start < each.end for each in bookings))
    require(all(each.room in site.rooms for each in bookings), "unknown_room")
    require(all(each.end - each.start <= LONGEST_MINUTES for each in bookings), "too_long")
    require(all(each.attendees <= site.rooms[each.room].capacity for each in bookings), "too_small")


def add(site: Site, template: Booking, starts: list[int]) -> None:
    """Book a copy of a checked template at each start."""
    length = template.end - template.start
    ids = range(template.id, template.id + len(starts))
    for number, start in zip(ids, starts, strict=True):
        site.put(replace(template, id=number, start=start, end=start + length))
    claim(site, [site.bookings[number] for number in ids])


def change(site: Site, bookings: list[Booking]) -> None:
    """Replace bookings, all at once."""
    check(site, bookings)
    moved = [each for each in bookings if each.place != site.bookings[each.id].place]
    for booking in bookings:
        site.put(booking)
    claim(site, moved)


def claim(site: Site, arrivals: list[Booking]) -> None:
    """Refuse the request if bookings that it has made or moved collide with any."""
    rivals = (other.id for each in arrivals for other in occupancy.rivals(site, each))
    refuse_over(rivals, "conflict")
