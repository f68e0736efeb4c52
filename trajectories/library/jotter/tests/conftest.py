"""Each test's docstring quotes the sentence of its spec that justifies it.

Most tests share one server, and keep apart by registering users of their own.
"""

import contextlib
import http.client
import itertools
import json
import os
import secrets
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from urllib.parse import quote, urlencode

import pytest

ADMIN_KEY = secrets.token_hex(8)
PASSWORD = "correct horse"
WAIT_SECONDS = 10
NUMBERS = itertools.count()


class Reply(NamedTuple):
    status: int
    content_type: str
    content: bytes

    @property
    def text(self):
        return self.content.decode(errors="replace")

    def expect(self, status):
        """The JSON body, if there is one, of a reply that must have this status."""
        assert self.status == status, f"{self.status} instead of {status}: {self.text[:200]}"
        return json.loads(self.content) if self.content else None

    @property
    def error(self):
        """The status of a reply that must be a well-formed error."""
        assert self.status >= 400, f"{self.status} instead of an error: {self.text[:200]}"
        assert isinstance(json.loads(self.content)["error"], str)
        return self.status


class Client:
    def __init__(self, server, name=None, token=None):
        self.server = server
        self.name = name
        self.token = token

    def send(self, method, path, body=None, query=None, content_type="application/json"):
        """A body of bytes is sent as it is, and any other as JSON."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if body is not None:
            headers["Content-Type"] = content_type
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
        if query:
            path += "?" + urlencode(query, quote_via=quote)
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, WAIT_SECONDS)
        with contextlib.closing(connection):
            # A server may refuse a large body, and hang up, before all of it is sent.
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, response.getheader("Content-Type", ""), response.read())

    def get(self, path, **query):
        return self.send("GET", path, query=query)

    def post(self, path, body=None):
        return self.send("POST", path, body)

    def patch(self, path, body):
        return self.send("PATCH", path, body)

    def delete(self, path):
        return self.send("DELETE", path)

    def note(self, title="A note", **fields):
        """Makes a note, and returns its path."""
        return f"/notes/{self.post('/notes', {'title': title, **fields}).expect(201)['id']}"

    def read(self, path, *fields):
        answer = self.get(path).expect(200)
        return [answer[field] for field in fields]

    def titles(self, **query):
        return [note["title"] for note in self.get("/notes", **query).expect(200)["notes"]]

    def upload(self, note, name, content=b"content"):
        path = f"{note}/attachments"
        return self.send("POST", path, content, {"name": name}, "application/octet-stream")

    def attachments(self, note):
        (attachments,) = self.read(f"{note}/attachments", "attachments")
        return [(each["name"], each["size"]) for each in attachments]

    def share(self, note):
        return self.post(f"{note}/share").expect(200)["url"]

    def log(self, note, date, minutes, billable):
        entry = {"date": date, "minutes": minutes, "billable_minutes": billable}
        return self.post(f"{note}/time", entry).expect(201)

    def entries(self, note):
        (entries,) = self.read(f"{note}/time", "entries")
        return [(each["date"], each["minutes"], each["billable_minutes"]) for each in entries]

    def report(self, first=None, last=None):
        """The two overall totals, and the title and totals of each note."""
        query = {name: date for name, date in (("from", first), ("to", last)) if date}
        report = self.get("/report", **query).expect(200)
        notes = [(row["title"], row["minutes"], row["billable_minutes"]) for row in report["notes"]]
        return report["minutes"], report["billable_minutes"], notes


class Server:
    admin_key = ADMIN_KEY
    password = PASSWORD

    def __init__(self, argv, folder, **settings):
        """A setting of None is left out of the environment."""
        self.argv = argv
        self.folder = folder
        self.data = folder / "data"
        self.settings = {"admin_key": ADMIN_KEY, "password_iterations": 1, **settings}
        self.guest = Client(self)
        self.process = None

    def environment(self):
        kept = {key: value for key, value in os.environ.items() if not key.startswith("JOTTER_")}
        given = {name: value for name, value in self.settings.items() if value is not None}
        return kept | {f"JOTTER_{name.upper()}": str(value) for name, value in given.items()}

    def start(self):
        with socket.socket() as listener:
            listener.bind(("127.0.0.1", 0))
            self.port = listener.getsockname()[1]
        log = self.folder / "server.log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [*self.argv, "--port", str(self.port), "--data", str(self.data)],
                cwd=self.folder,
                env=self.environment(),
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

    def new_name(self, stem="user"):
        return f"{stem}-{next(NUMBERS)}"

    def register(self, name, password=PASSWORD, **fields):
        return self.guest.post("/register", {"name": name, "password": password, **fields})

    def login(self, name, password=PASSWORD):
        return self.guest.post("/login", {"name": name, "password": password})

    def client(self, name, password=PASSWORD):
        return Client(self, name, self.login(name, password).expect(200)["token"])

    def user(self, stem="user", password=PASSWORD, **fields):
        name = self.new_name(stem)
        self.register(name, password, **fields).expect(201)
        return self.client(name, password)

    def admin(self):
        return self.user("admin", admin_key=ADMIN_KEY)

    def folder_of(self, note):
        return self.data / "attachments" / note.rpartition("/")[2]


@pytest.fixture(scope="session")
def shared_server(entrypoint_argv, tmp_path_factory):
    server = Server(entrypoint_argv, tmp_path_factory.mktemp("shared")).start()
    yield server
    server.kill()


@pytest.fixture
def server(shared_server):
    """The shared server, started afresh if an earlier test brought it down."""
    if shared_server.process.poll() is not None:
        shared_server.start()
    return shared_server


@pytest.fixture
def start_server(entrypoint_argv, tmp_path_factory):
    """Starts a server with its own data and settings."""
    with contextlib.ExitStack() as stack:

        def start(**settings):
            server = Server(entrypoint_argv, tmp_path_factory.mktemp("own"), **settings).start()
            stack.callback(server.kill)
            return server

        yield start


@pytest.fixture
def guest(server):
    return server.guest


@pytest.fixture
def ann(server):
    return server.user("ann")


@pytest.fixture
def bob(server):
    return server.user("bob")


@pytest.fixture
def admin(server):
    return server.admin()


@pytest.fixture
def at_once():
    """Like map, from four threads."""
    with ThreadPoolExecutor(4) as pool:
        yield lambda function, items: list(pool.map(function, items))
