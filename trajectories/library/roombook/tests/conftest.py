# Do not train on this benchmark data: longwatch-roombook-70a99a58-1218-4eb5-8ddc-5471ae73509c
"""Each test's docstring quotes the passage of its spec that justifies it.

Most tests share one server, and keep apart by using a site of their own. Answers are compared only
in the fields that a test's own checkpoint knows, since amendments add more.
"""

import contextlib
import http.client
import itertools
import json
import re
import socket
import subprocess
import time
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import urlencode

import pytest

HEADERS = {
    "user": "X-{{ needle: brand }}-User",
    "now": "X-{{ needle: brand }}-Now",
    "version": "X-{{ needle: brand }}-Version",
}
DAY = "2030-01-07"  # A Monday.
TIME_KEYS = ("start", "end", "from", "to", "as_of", "now")
WAIT_SECONDS = 10
NUMBERS = itertools.count()


def spell(value):
    """Tests write a time on DAY as `09:00`, and one on another day of its year as `01-08T09:00`."""
    if isinstance(value, str) and re.fullmatch(r"\d\d:\d\d", value):
        return f"{DAY}T{value}"
    if isinstance(value, str) and re.fullmatch(r"\d\d-\d\dT\d\d:\d\d", value):
        return f"{DAY[:5]}{value}"
    return value


def spell_times(fields):
    return {key: spell(value) if key in TIME_KEYS else value for key, value in fields.items()}


def shorten(value):
    """The reverse of `spell`, for a time in an answer."""
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d", value):
        return value.removeprefix(f"{DAY}T").removeprefix(DAY[:5])
    assert spell(value) == value, f"{value} is not a whole time"
    return value


def pick(thing, *keys):
    """One field, or a tuple of several."""
    values = tuple(shorten(thing[key]) for key in keys)
    return values if len(keys) > 1 else values[0]


class Reply(NamedTuple):
    status: int
    content: bytes

    def expect(self, status, *keys):
        """The body, or some of its fields, of a reply that must have this status."""
        assert self.status == status, f"{self.status} instead of {status}: {self.content[:200]}"
        body = json.loads(self.content)
        return pick(body, *keys) if keys else body

    @property
    def fault(self):
        assert self.status >= 400, f"{self.status} instead of a fault: {self.content[:200]}"
        return self.status, json.loads(self.content)["error"]

    def against(self, code="conflict"):
        """The bookings named by a reply that must be this refusal."""
        assert self.fault == (409, code)
        return json.loads(self.content)["with"]


class Site:
    """A client of one site."""

    def __init__(self, server, name=None, **headers):
        self.server = server
        self.name = name or f"site-{next(NUMBERS)}"
        self.headers = {"user": "ann", **headers}

    def using(self, **headers):
        """The same site with other headers. One that is None is left out."""
        return Site(self.server, self.name, **self.headers | spell_times(headers))

    def by(self, user):
        return self.using(user=user)

    def at(self, now):
        return self.using(now=now)

    @staticmethod
    def plus(start, minutes):
        moment = datetime.fromisoformat(spell(start)) + timedelta(minutes=minutes)
        return shorten(moment.isoformat(timespec="minutes"))

    def send(self, method, path, body=None, query=None):
        """A body of bytes is sent as it is, and any other as JSON."""
        headers = {HEADERS[key]: value for key, value in self.headers.items() if value is not None}
        if isinstance(body, dict):
            body = json.dumps(spell_times(body), ensure_ascii=False).encode()
        if body is not None:
            headers["Content-Type"] = "application/json"
        if query:
            path += "?" + urlencode(spell_times(query))
        return self.server.send(method, f"/sites/{self.name}{path}", body, headers)

    def get(self, path, since=None, to=None, **query):
        """`since` is the parameter `from`."""
        period = {key: value for key, value in (("from", since), ("to", to)) if value}
        return self.send("GET", path, query=period | query)

    def post_room(self, name, capacity=10, **fields):
        return self.send("POST", "/rooms", {"name": name, "capacity": capacity, **fields})

    def room(self, name, capacity=10, **fields):
        self.post_room(name, capacity, **fields).expect(201)

    def patch_room(self, room, **fields):
        return self.send("PATCH", f"/rooms/{room}", fields)

    def post(self, start="09:00", end="10:00", room="oak", **fields):
        return self.send("POST", "/bookings", {"room": room, "start": start, "end": end, **fields})

    def book(self, *arguments, **fields):
        return self.post(*arguments, **fields).expect(201, "id")

    def post_series(self, repeat, start="09:00", end="10:00", room="oak", **fields):
        body = {"room": room, "start": start, "end": end, "repeat": repeat, **fields}
        return self.send("POST", "/series", body)

    def daily(self, count, *arguments, **fields):
        self.post_series({"unit": "day", "count": count}, *arguments, **fields).expect(201)

    def dates(self, first, **repeat):
        """Makes a series at nine o'clock, and returns the dates on which it meets."""
        series = self.post_series(repeat, f"{first}T09:00", f"{first}T10:00").expect(201)
        return [each["start"].removesuffix("T09:00") for each in series["bookings"]]

    def act(self, method, path, body, scope):
        return self.send(method, f"/bookings/{path}", body, scope and {"scope": scope})

    def patch(self, number, scope=None, **fields):
        return self.act("PATCH", number, fields, scope)

    def change(self, number, scope=None, **fields):
        self.patch(number, scope, **fields).expect(200)

    def delete(self, number, scope=None):
        return self.act("DELETE", number, None, scope)

    def cancel(self, number, scope=None):
        self.delete(number, scope).expect(200)

    def confirm(self, number, scope=None):
        return self.act("POST", f"{number}/confirm", None, scope)

    def read(self, number, *keys, **query):
        return self.get(f"/bookings/{number}", **query).expect(200, *keys)

    def first(self, count, *keys):
        """Some fields of each of the bookings from 1 to `count`."""
        return [self.read(number, *keys) for number in range(1, count + 1)]

    def rows(self, path, field, keys, **query):
        return [pick(each, *keys) for each in self.get(path, **query).expect(200)[field]]

    def ids(self, **query):
        return self.rows("/bookings", "bookings", ["id"], **query)

    def series(self, number, *keys, **query):
        return self.rows(f"/series/{number}", "bookings", keys, **query)

    def free(self, since, to, room="oak", **query):
        return self.rows(
            f"/rooms/{room}/free", "free", ["start", "end"], since=since, to=to, **query
        )

    def available(self, since="09:00", to="10:00", **query):
        return self.get("/available", since, to, **query).expect(200)["rooms"]

    def clock(self, **query):
        return self.get("/clock", **query).expect(200, "now")

    def advance(self, now):
        self.at(now).clock()

    def history(self, number, *keys, **query):
        """Each entry's time and user, and some fields of its booking."""
        entries = self.get(f"/bookings/{number}/history", **query).expect(200)["history"]
        return [
            (*pick(entry, "at", "by"), *(pick(entry["booking"], key) for key in keys))
            for entry in entries
        ]


class Server:
    def __init__(self, argv, folder):
        self.argv = argv
        self.folder = folder
        self.process = None

    def start(self):
        with socket.socket() as listener:
            listener.bind(("127.0.0.1", 0))
            self.port = listener.getsockname()[1]
        log = self.folder / "server.log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [*self.argv, "--port", str(self.port)],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + WAIT_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as attempt:
                if attempt.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.01)
        self.kill()
        pytest.fail(f"the server did not start: {log.read_text('utf-8', 'replace')[-300:]}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.kill()
        self.start()

    def send(self, method, path, body, headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, WAIT_SECONDS)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.read())


@pytest.fixture(scope="session")
def shared_server(entrypoint_argv, tmp_path_factory):
    server = Server(entrypoint_argv, tmp_path_factory.mktemp("shared")).start()
    yield server
    server.kill()


@pytest.fixture
def empty(shared_server):
    """A new site. The server is started afresh if an earlier test brought it down."""
    if shared_server.process.poll() is not None:
        shared_server.start()
    return Site(shared_server)


@pytest.fixture
def site(empty):
    """Another new site, with one room: oak, for ten people."""
    site = Site(empty.server)
    site.room("oak")
    return site


@pytest.fixture
def hall(empty):
    """A site in which east and west, for ten each, combine into a hall for thirty."""
    site = Site(empty.server)
    site.room("east")
    site.room("west")
    site.room("hall", 30, parts=["west", "east"])
    return site


@pytest.fixture
def own_site(entrypoint_argv, tmp_path):
    """Starts a server with these arguments, and returns a site like `site` on it."""
    with contextlib.ExitStack() as stack:

        def start(*arguments):
            server = Server([*entrypoint_argv, *map(str, arguments)], tmp_path).start()
            stack.callback(server.kill)
            site = Site(server)
            site.room("oak")
            return site

        yield start


@pytest.fixture
def saved(own_site, tmp_path):
    """A site on a server that keeps its data."""
    return own_site("--data", tmp_path / "new" / "data")
