"""Requests about rooms."""

from dataclasses import asdict

from roombooklib import fields, occupancy, views
from roombooklib.faults import require
from roombooklib.model import Room
from roombooklib.request import Request
from roombooklib.site import Site
from roombooklib.views import Json

READERS = {"name": fields.name, "capacity": fields.positive}


def create(site: Site, request: Request) -> Json:
    room = Room(**request.body(READERS, "name", "capacity"))
    require(room.name not in site.rooms, "exists")
    site.rooms[room.name] = room
    return asdict(room)


def index(site: Site, _request: Request) -> Json:
    return {"rooms": [asdict(site.rooms[name]) for name in sorted(site.rooms)]}


def show(site: Site, _request: Request, name: str) -> Json:
    return asdict(site.room(name))


def free(site: Site, request: Request, name: str) -> Json:
    gaps = occupancy.gaps(site, site.room(name).name, *request.period())
    return {"free": [views.period(*gap) for gap in gaps]}


def available(site: Site, request: Request) -> Json:
    needs = request.query({"attendees": fields.numeral(fields.positive)})
    return {"rooms": [room.name for room in occupancy.available(site, *request.period(), **needs)]}
