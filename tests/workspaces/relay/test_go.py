"""Go modules through the relay, from proxies on loopback."""

import pytest

from tests.support.files import write
from tests.support.indexes import LOGIN, go_module

MODULE = "example.test/Team/lib"
LIST = "/example.test/!team/lib/@v/list"
PROGRAM = {
    "go.mod": "module program\n\ngo 1.19\n",
    "main.go": f'package main\nimport "{MODULE}"\nfunc main() {{ println(lib.Name) }}\n',
}


def test_go_builds_with_a_private_module_without_its_password(
    new_index, workspace, open_packages, monkeypatch
):
    private = new_index(login=LOGIN)
    private.files = go_module(MODULE)
    monkeypatch.setenv("GOPROXY", f"http://me:hunter2@{private.host},direct")
    write(workspace, PROGRAM)
    packages = open_packages()
    worked, said = packages.run("go mod tidy && env && go run .")
    assert (worked, said.splitlines()[-1], packages.route.fault) == (True, MODULE, None), said
    assert "hunter2" not in said


def test_go_still_checks_go_sum(index, workspace, open_packages):
    index.files = go_module(MODULE)
    write(workspace, PROGRAM | {"go.sum": f"{MODULE} v1.0.0 h1:{'A' * 43}=\n"})
    worked, said = open_packages().run("go mod tidy")
    assert (worked, "checksum mismatch" in said) == (False, True)


@pytest.mark.parametrize(
    ("setting", "first", "status", "is_fault"),
    [
        ("{first},{second}", 404, 200, False),
        ("{first}, {second}/", 410, 200, False),
        ("{first},{second}", 503, 502, True),
        ("{first},{second}", 403, 403, False),
        ("{first}|{second}", 503, 200, False),
        ("{first}|{second}", 403, 200, False),
        ("{first}|direct", 503, 502, True),
        ("{first},direct,{second}", 404, 404, False),
        ("{first},off,{second}", 404, 404, False),
        ("off", 503, 404, False),
        ("direct", 503, 404, False),
        ("{folder}", 503, 200, False),
        ("{folder}/nothing,{second}", 503, 200, False),
    ],
)
def test_a_list_of_proxies_is_asked_as_go_would(
    setting, first, status, is_fault, index, new_index, home, open_packages, monkeypatch
):
    second = new_index()
    index.files, second.files = {LIST: first}, go_module(MODULE)
    folder = write(home / "a proxy", {LIST[1:]: "v1.0.0\n"}).as_uri()
    monkeypatch.setenv("GOPROXY", setting.format(first=index.url, second=second.url, folder=folder))
    packages = open_packages()
    found, body = packages.get(f"/go{LIST}")
    assert (found, body == b"v1.0.0\n") == (status, status == 200)
    assert bool(packages.route.fault) == is_fault


def test_gos_own_file_and_netrc_count(new_index, certificate, home, open_packages, monkeypatch):
    private = new_index(login=LOGIN, certificate=certificate)
    private.files = go_module(MODULE)
    netrc = "machine 127.0.0.1 login me password hunter2\n"
    write(home, {"env": f"GOPROXY={private.host}\n", ".netrc": netrc})
    monkeypatch.delenv("GOPROXY")
    monkeypatch.setenv("GOENV", str(home / "env"))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert open_packages().get(f"/go{LIST}") == (200, b"v1.0.0\n")


def test_a_private_modules_name_reaches_no_proxy(index, open_packages, monkeypatch):
    index.files = go_module(MODULE) | go_module("example.test/Teams")
    monkeypatch.setenv("GOPRIVATE", "other.test,*.test/Team")
    packages = open_packages()
    assert packages.get(f"/go{LIST}")[0] == 404
    assert packages.get("/go/example.test/!teams/@v/list")[0] == 200
    assert index.paths == ["/example.test/!teams/@v/list"]
