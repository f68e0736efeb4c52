"""The rules by which bookings get their rooms."""

from dataclasses import replace

from roombooklib import displacement, occupancy, waiting
from roombooklib.faults import refuse_over, require
from roombooklib.model import Booking, Status
from roombooklib.site import Site

LONGEST_MINUTES = int("{{ needle: longest }}")


def check(site: Site, bookings: list[Booking]) -> None:
    """Each rule is tried on all of them before the next, since faults have an order."""
    require(all(each.start < each.end for each in bookings))
    require(all(each.room in site.rooms for each in bookings), "unknown_room")
    require(all(each.end - each.start <= LONGEST_MINUTES for each in bookings), "too_long")
    require(all(each.attendees <= site.rooms[each.room].capacity for each in bookings), "too_small")


def add(site: Site, template: Booking, starts: list[int], wait: bool) -> None:
    """Book a copy of a checked template at each start."""
    length = template.end - template.start
    template = replace(template, turnaround=site.turnaround(template.room))
    ids = range(template.id, template.id + len(starts))
    for number, start in zip(ids, starts, strict=True):
        booking = replace(template, id=number, start=start, end=start + length)
        waits = wait and occupancy.obstacles(site, booking)
        site.put(replace(booking, status=Status.WAITING) if waits else booking.admitted(site.now))
    claim(site, [site.bookings[number] for number in ids])


def change(site: Site, bookings: list[Booking]) -> None:
    """Replace bookings, all at once."""
    check(site, bookings)
    moved = [
        replace(each, turnaround=site.turnaround(each.room))
        for each in bookings
        if each.place != site.bookings[each.id].place
    ]
    require(not any(site.bookings[each.id].has_started(site.now) for each in moved), "past")
    for booking in bookings + moved:
        site.put(booking)
    claim(site, moved)


def claim(site: Site, arrivals: list[Booking]) -> None:
    """Give their space to the bookings that a request has made or moved, or refuse it."""
    require(not any(each.has_started(site.now) for each in arrivals), "past")
    claimants = [each for each in arrivals if each.occupies]
    obstacles = (other.id for each in claimants for other in occupancy.obstacles(site, each))
    refuse_over(obstacles, "conflict")
    displacement.make_way(site, claimants)
    waiting.serve(site)
