"""A user whose every index is a loopback server of the test's, and a relay to ask."""

import http.client
import os
import socket
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.indexes import Index
from workspaces.interpreters import find_interpreter
from workspaces.relay.jobs import Relay, open_relay
from workspaces.relay.packages import PackageRoute
from workspaces.sandboxes import Job


@dataclass
class Opened:
    """An open relay with one route, to packages."""

    route: PackageRoute
    relay: Relay
    workspace: Path

    def get(self, path, method="GET", **headers):
        """The status and the body for a path, which is sent exactly as it is written."""
        with closing(http.client.HTTPConnection("relay")) as connection:
            connection.sock = socket.socket(socket.AF_UNIX)
            connection.sock.connect(str(self.relay.socket))
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            return response.status, response.read()

    def run(self, line):
        """Whether a shell line succeeds in a job, and all that it prints."""
        outcome = self.relay.run(Job(["sh", "-c", f"exec 2>&1; {line}"], self.workspace))
        return outcome.exit_code == 0, outcome.stdout.decode()


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def new_index(stack):
    def start(**options):
        server = stack.enter_context(Index(**options))
        stack.callback(server.shutdown)
        return server

    return start


@pytest.fixture
def index(new_index):
    return new_index()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, index):
    """The user's folder, with settings that name `index` and nothing of the developer's."""
    for name in list(os.environ):
        if name.upper().startswith(("NPM_", "UV_", "PIP_", "GO", "XDG_CONFIG", "NETRC")):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    (home / "global-npmrc").write_text(f"registry={index.url}\n")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("NPM_CONFIG_GLOBALCONFIG", str(home / "global-npmrc"))
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"{index.url}/simple")
    monkeypatch.setenv("GOPROXY", index.url)
    return home


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "workspace").mkdir()
    return tmp_path / "workspace"


@pytest.fixture
def open_packages(stack, sandbox, workspace):
    def open_packages(*refused):
        route = stack.enter_context(PackageRoute(refused))
        relay = stack.enter_context(open_relay(sandbox, find_interpreter(None), [route]))
        return Opened(route, relay, workspace)

    return open_packages
