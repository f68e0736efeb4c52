"""Requests that make and change bookings."""

from dataclasses import replace

from roombooklib import fields, schedule, views
from roombooklib.faults import require
from roombooklib.model import Booking, Status
from roombooklib.request import Request
from roombooklib.site import Site
from roombooklib.views import Json

READERS = {
    "room": fields.name,
    "start": fields.time,
    "end": fields.time,
    "title": fields.text(".{0,80}"),
    "attendees": fields.positive,
    "priority": fields.priority,
}


def create(site: Site, request: Request) -> Json:
    given = request.body(READERS, "room", "start", "end")
    booking = Booking(len(site.bookings) + 1, request.user, **given)
    schedule.save(site, booking)
    return views.booking(booking)


def change(site: Site, request: Request, number: str) -> Json:
    booking = replace(own(site, request, number), **request.body(READERS))
    schedule.save(site, booking)
    return views.booking(booking)


def cancel(site: Site, request: Request, number: str) -> Json:
    booking = replace(own(site, request, number), status=Status.CANCELLED)
    site.put(booking)
    return views.booking(booking)


def own(site: Site, request: Request, number: str) -> Booking:
    """The booking in the path, if the user may change it."""
    booking = site.booking(number)
    require(booking.owner == request.user, "forbidden")
    require(booking.is_open, "closed")
    return booking
