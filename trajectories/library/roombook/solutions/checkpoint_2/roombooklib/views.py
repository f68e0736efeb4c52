"""What answers show of a booking."""

from dataclasses import asdict
from typing import Any

from roombooklib import times
from roombooklib.model import Booking
from roombooklib.site import Site

Json = dict[str, Any]


def period(start: int, end: int) -> Json:
    return {"start": times.to_text(start), "end": times.to_text(end)}


def booking(shown: Booking) -> Json:
    return asdict(shown) | period(shown.start, shown.end)


def series(site: Site, number: int) -> Json:
    return {"id": number, "bookings": [booking(each) for each in site.occurrences(number)]}
