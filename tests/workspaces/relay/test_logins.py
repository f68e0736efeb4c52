"""A private Python index whose login is not in its address."""

import pytest

from tests.support.files import write
from tests.support.indexes import LOGIN, wheel

NETRC = "machine 127.0.0.1 login me password hunter2\n"
VARIABLES = {"UV_INDEX_MY_CORP_USERNAME": "me", "UV_INDEX_MY_CORP_PASSWORD": "hunter2"}


@pytest.fixture
def private(new_index):
    server, (name, content) = new_index(login=LOGIN), wheel("own")
    server.files = {"/simple/own/": f'<a href="/{name}">{name}</a>'.encode(), f"/{name}": content}
    return server


@pytest.fixture
def fetch(open_packages):
    def statuses():
        opened = open_packages()
        found = [opened.get(f"/simple/own/{file}")[0] for file in ("", wheel("own")[0])]
        assert "hunter2" not in f"{opened.route.environment('')} {opened.get('/simple/own/')}"
        return found, opened.route.fault

    return statuses


@pytest.mark.parametrize("user", ["", "me@"])
def test_netrc(user, private, home, fetch, monkeypatch):
    monkeypatch.setenv("UV_DEFAULT_INDEX", f"http://{user}{private.host}/simple")
    assert fetch() == ([502, 502], "the package index failed: HTTP 401")
    write(home, {".netrc": NETRC})
    assert fetch() == ([200, 200], None)


@pytest.mark.parametrize("named_in", ["UV_INDEX", "UV_DEFAULT_INDEX", "uv.toml"])
def test_uvs_variables(named_in, private, index, home, fetch, monkeypatch):
    if named_in == "uv.toml":
        monkeypatch.delenv("UV_NO_CONFIG")
        settings = f'[[index]]\nname = "my-corp"\nurl = "{private.url}/simple/"\n'
        write(home, {".config/uv/uv.toml": settings})
    else:
        monkeypatch.setenv(named_in, f"my-corp={private.url}/simple")
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    assert fetch() == ([200, 200], None)


def test_a_login_goes_to_no_other_index(private, index, open_packages, monkeypatch):
    monkeypatch.setenv("UV_INDEX", f"my-corp={private.url}/simple")
    for name, value in VARIABLES.items():
        monkeypatch.setenv(name, value)
    assert open_packages().get("/simple/public/")[0] == 404
    assert [headers["Authorization"] for _, headers in index.seen] == [None]


def test_a_netrc_that_cannot_be_read_matters_only_for_its_hosts(home, index, open_packages):
    write(home, {".netrc": "machine elsewhere.invalid logn me\n"})
    assert open_packages().get("/simple/own/")[0] == 404
