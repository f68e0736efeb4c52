"""Requests that make and change bookings."""

from dataclasses import replace

from roombooklib import fields, recurrence, schedule, scopes, views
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
    booking = template(site, request)
    schedule.add(site, booking, [booking.start])
    return views.booking(site.bookings[booking.id])


def create_series(site: Site, request: Request) -> Json:
    rule = request.body({"repeat": recurrence.read}, "repeat")["repeat"]
    booking = template(site, request)
    series = site.next_series()
    schedule.add(site, replace(booking, series=series), rule.starts(booking.start))
    return views.series(site, series)


def change(site: Site, request: Request, number: str) -> Json:
    target = own(site, request, number)
    scope = scopes.read(request)
    changes = request.body(READERS)
    reached = scopes.reached(site, target, scope)
    schedule.change(site, [scopes.edit(each, target, changes, scope) for each in reached])
    if scope == "following" and target.series:
        scopes.split(site, target)
    return views.booking(site.bookings[target.id])


def cancel(site: Site, request: Request, number: str) -> Json:
    target = own(site, request, number)
    for booking in scopes.reached(site, target, scopes.read(request)):
        site.put(replace(booking, status=Status.CANCELLED))
    return views.booking(site.bookings[target.id])


def template(site: Site, request: Request) -> Booking:
    """The new booking that a request describes."""
    given = request.body(READERS, "room", "start", "end")
    booking = Booking(len(site.bookings) + 1, request.user, **given)
    schedule.check(site, [booking])
    return booking


def own(site: Site, request: Request, number: str) -> Booking:
    """The booking in the path, if the user may change it."""
    booking = site.booking(number)
    require(booking.owner == request.user, "forbidden")
    require(booking.is_open, "closed")
    return booking
