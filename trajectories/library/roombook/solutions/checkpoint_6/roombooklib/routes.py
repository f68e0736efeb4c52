"""Which handler answers which request."""

import re
from collections.abc import Callable
from http import HTTPStatus
from typing import NamedTuple

from roombooklib import bookings, fields, queries, rooms
from roombooklib.faults import Fault
from roombooklib.request import Request
from roombooklib.views import Json


class Route(NamedTuple):
    method: str
    pattern: str
    handler: Callable[..., Json]
    status: HTTPStatus = HTTPStatus.OK


ROOM = f"rooms/({fields.NAME})"
BOOKING = "bookings/([0-9]{1,18})"
ROUTES = [
    Route("POST", "rooms", rooms.create, HTTPStatus.CREATED),
    Route("GET", "rooms", rooms.index),
    Route("GET", ROOM, rooms.show),
    Route("PATCH", ROOM, rooms.change),
    Route("GET", f"{ROOM}/free", rooms.free),
    Route("GET", "available", rooms.available),
    Route("POST", "bookings", bookings.create, HTTPStatus.CREATED),
    Route("GET", "bookings", queries.search),
    Route("GET", BOOKING, queries.show),
    Route("PATCH", BOOKING, bookings.change),
    Route("DELETE", BOOKING, bookings.cancel),
    Route("POST", f"{BOOKING}/confirm", bookings.confirm),
    Route("GET", f"{BOOKING}/history", queries.history),
    Route("POST", "series", bookings.create_series, HTTPStatus.CREATED),
    Route("GET", "series/([0-9]{1,18})", queries.series),
    Route("GET", "clock", queries.clock),
]


def find(request: Request) -> tuple[Route, tuple[str, ...]]:
    """The route, and the variable parts of the path, of which the first is the site."""
    for route in ROUTES:
        match = re.fullmatch(f"/sites/({fields.NAME})/{route.pattern}", request.path)
        if match and route.method == request.method:
            return route, match.groups()
    raise Fault("not_found")
