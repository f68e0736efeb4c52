"""What answers show of a booking."""

from dataclasses import asdict
from typing import Any

from roombooklib import times
from roombooklib.model import Booking, Status
from roombooklib.site import Site

Json = dict[str, Any]
INTERNAL = ("hold", "admitted_at")


def period(start: int, end: int) -> Json:
    return {"start": times.to_text(start), "end": times.to_text(end)}


def booking(shown: Booking) -> Json:
    public = {key: value for key, value in asdict(shown).items() if key not in INTERNAL}
    expires = times.to_text(shown.deadline) if shown.status == Status.HELD else None
    return public | period(shown.start, shown.end) | {"expires": expires}


def series(site: Site, number: int) -> Json:
    return {"id": number, "bookings": [booking(each) for each in site.occurrences(number)]}
