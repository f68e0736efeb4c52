"""Requests about rooms."""

from dataclasses import asdict, replace

from roombooklib import fields, occupancy, views
from roombooklib.faults import refuse_over, require
from roombooklib.model import Room
from roombooklib.request import Request
from roombooklib.site import Site
from roombooklib.views import Json

LONGEST_TURNAROUND = int("{{ needle: turnaround }}")
SETTINGS = {"capacity": fields.positive, "turnaround": fields.whole(0, LONGEST_TURNAROUND)}
READERS = SETTINGS | {"name": fields.name, "parts": fields.distinct(fields.name, 2)}
PRIORITY = {"priority": fields.numeral(fields.priority)}


def create(site: Site, request: Request) -> Json:
    room = Room(**request.body(READERS, "name", "capacity"))
    require(room.name not in site.rooms, "exists")
    require(site.rooms.keys() >= set(room.parts), "unknown_room")
    covered = [basic for part in room.parts for basic in site.space(part)]
    require(len(covered) == len(set(covered)), "overlapping_parts")
    site.rooms[room.name] = room
    return asdict(room)


def change(site: Site, request: Request, name: str) -> Json:
    room = replace(site.room(name), **request.body(SETTINGS))
    crowded = (
        booking.id
        for booking in site.bookings.values()
        if booking.is_open and booking.room == name and booking.attendees > room.capacity
    )
    refuse_over(crowded, "in_use")
    site.rooms[name] = room
    return asdict(room)


def index(site: Site, _request: Request) -> Json:
    return {"rooms": [asdict(site.rooms[name]) for name in sorted(site.rooms)]}


def show(site: Site, _request: Request, name: str) -> Json:
    return asdict(site.room(name))


def free(site: Site, request: Request, name: str) -> Json:
    room = site.room(name)
    priority = request.query(PRIORITY).get("priority", 0)
    gaps = occupancy.gaps(site, room.name, *request.period(), priority)
    return {"free": [views.period(*gap) for gap in gaps]}


def available(site: Site, request: Request) -> Json:
    needs = request.query(PRIORITY | {"attendees": fields.numeral(fields.positive)})
    return {"rooms": [room.name for room in occupancy.available(site, *request.period(), **needs)]}
