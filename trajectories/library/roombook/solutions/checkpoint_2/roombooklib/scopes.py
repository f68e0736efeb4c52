"""How a request about one occurrence spreads through its series."""

from dataclasses import replace
from typing import Any

from roombooklib import fields
from roombooklib.model import Booking
from roombooklib.request import Request
from roombooklib.site import Site


def read(request: Request) -> str:
    return request.query({"scope": fields.text("one|following|all")}).get("scope", "one")


def reached(site: Site, target: Booking, scope: str) -> list[Booking]:
    """The target and the other bookings on which the request acts, by id."""
    if scope == "one" or not target.series:
        return [target]
    lowest = target.id if scope == "following" else 0
    return [each for each in site.occurrences(target.series) if each.id >= lowest and each.is_open]


def aspect(key: str) -> str:
    """The exception that covers a field."""
    return "time" if key in ("start", "end") else key


def edit(booking: Booking, target: Booking, changes: dict[str, Any], scope: str) -> Booking:
    """What a change that is addressed to the target makes of a booking that it reaches."""
    if booking.id != target.id:
        return follow(booking, target, changes)
    exceptions = set(target.exceptions)
    if scope != "one":
        exceptions -= set(map(aspect, changes))
    elif target.series:
        exceptions |= {aspect(key) for key in changes if changes[key] != getattr(target, key)}
    return replace(target, **changes, exceptions=sorted(exceptions))


def follow(booking: Booking, target: Booking, changes: dict[str, Any]) -> Booking:
    taken = {key: value for key, value in changes.items() if aspect(key) not in booking.exceptions}
    for key in taken.keys() & {"start", "end"}:
        taken[key] += getattr(booking, key) - getattr(target, key)
    return replace(booking, **taken)


def split(site: Site, target: Booking) -> None:
    """Make a new series of the target and those after it, if there are any before it."""
    occurrences = site.occurrences(target.series)
    if occurrences[0].id != target.id:
        series = site.next_series()
        for booking in occurrences:
            if booking.id >= target.id:
                site.put(replace(booking, series=series))
