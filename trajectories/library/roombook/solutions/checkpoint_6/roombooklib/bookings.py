"""Requests that make and change bookings."""

from dataclasses import replace

from roombooklib import fields, recurrence, schedule, scopes, views, waiting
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
    booking, wait = template(site, request)
    schedule.add(site, booking, [booking.start], wait)
    return views.booking(site.bookings[booking.id])


def create_series(site: Site, request: Request) -> Json:
    rule = request.body({"repeat": recurrence.read}, "repeat")["repeat"]
    booking, wait = template(site, request)
    series = site.next_series()
    schedule.add(site, replace(booking, series=series), rule.starts(booking.start), wait)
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
    waiting.serve(site)
    return views.booking(site.bookings[target.id])


def confirm(site: Site, request: Request, number: str) -> Json:
    target = own(site, request, number)
    scope = scopes.read(request)
    require(target.status == Status.HELD, "not_held")
    for booking in scopes.reached(site, target, scope):
        if booking.status == Status.HELD:
            site.put(replace(booking, status=Status.CONFIRMED, hold=False))
    return views.booking(site.bookings[target.id])


def template(site: Site, request: Request) -> tuple[Booking, bool]:
    """The new booking that a request describes, and whether it may wait."""
    readers = READERS | {"hold": fields.flag, "wait": fields.flag}
    given = request.body(readers, "room", "start", "end")
    wait = given.pop("wait", False)
    booking = Booking(len(site.bookings) + 1, request.user, **given)
    schedule.check(site, [booking])
    return booking, wait


def own(site: Site, request: Request, number: str) -> Booking:
    """The booking in the path, if the user may change it."""
    booking = site.booking(number)
    require(booking.owner == request.user, "forbidden")
    require(request.accepts(booking.version), "stale")
    require(booking.is_open, "closed")
    return booking
