"""Requests that look at bookings."""

from collections.abc import Callable
from typing import Any

from roombooklib import fields, views
from roombooklib.faults import require
from roombooklib.model import Booking
from roombooklib.request import Request
from roombooklib.site import Site
from roombooklib.views import Json

FILTERS = {
    "room": fields.name,
    "owner": fields.name,
    "from": fields.time,
    "to": fields.time,
}
TESTS: dict[str, Callable[[Booking, Any], bool]] = {
    "room": lambda booking, name: booking.room == name,
    "owner": lambda booking, name: booking.owner == name,
    "from": lambda booking, time: booking.end > time,
    "to": lambda booking, time: booking.start < time,
}


def search(site: Site, request: Request) -> Json:
    query = request.query(FILTERS)
    found = [
        booking
        for booking in site.bookings.values()
        if booking.is_open and all(TESTS[key](booking, value) for key, value in query.items())
    ]
    found.sort(key=lambda booking: (booking.start, booking.room))
    return {"bookings": [views.booking(booking) for booking in found]}


def show(site: Site, _request: Request, number: str) -> Json:
    return views.booking(site.booking(number))


def series(site: Site, _request: Request, number: str) -> Json:
    require(site.occurrences(int(number)), "not_found")
    return views.series(site, int(number))
