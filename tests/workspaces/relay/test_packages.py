"""What holds for every kind of package: refusals, and a route that is cheap to open."""

import json

import pytest

from tests.support.files import write
from tests.support.indexes import go_module, wheel
from workspaces.sandboxes import Job

REFUSED = ("Own.Lib", "@team/own", "example.test/Team/own/v2", "example.test/yaml.v3")
WHY = "it is the project that you are working on"


@pytest.mark.parametrize(
    "paths",
    [
        [
            "/simple/own-lib/",
            "/simple/OWN__lib",
            "/simple/%6fwn%2Elib/?x=1",
            "/simple/other/../own-lib/",
            "/simple/other/%2e%2e/own-lib/",
            "/simple/own-lib/own_lib-1-py3-none-any.whl",
            "/simple/other/Own.Lib-1.tar.gz",
            "/simple/other/own_lib-1-py3-none-any.whl.metadata",
        ],
        [
            "/npm/own-lib",
            "/npm/OWN-LIB/1.0.0",
            "/npm/@team%2fown",
            "/npm/%40Team%2FOwn/latest",
            "/npm/@team/own/-/own-1.0.0.tgz",
            "/npm/other/-/../../own-lib/-/own-lib-1.0.0.tgz",
            "/npm/other%2f..%2fown-lib",
            "/any/registry/@team%2fown/-/@team/own-1.0.0.tgz",
            "/download/@team/own/1.0.0/" + "a" * 40,
        ],
        [
            "/go/example.test/!team/own/@v/list",
            "/go/example.test/%21team/own/@latest",
            "/go/example.test/team/OWN/@v/v1.0.0.zip",
            "/go/example.test/!team/own/v3/@v/v3.0.0.mod",
            "/go/example.test/!team/own/nested/v2/@v/v2.0.0.info",
            "/go/example.test/other/../!team//./own/@v/list",
            "/go/example.test/yaml.v2/@v/list",
            "/go/example.test/!team/own.git/v2/@v/list",
            "/go/own-lib/@v/list",
        ],
    ],
    ids=["python", "npm", "go"],
)
def test_every_spelling_is_refused_and_the_index_is_not_asked(paths, index, open_packages):
    packages = open_packages(*REFUSED)
    answers = {path: packages.get(path) for path in paths}
    told = {path: (status, WHY in body.decode()) for path, (status, body) in answers.items()}
    assert told == dict.fromkeys(paths, (403, True))
    assert (index.seen, packages.route.fault) == ([], None)


def test_a_name_that_is_only_alike_is_asked_for(index, open_packages):
    paths = ["/own-lib-extra", "/own", "/@other/own-lib", "/@team/owner"]
    modules = ["/example.test/!team/owner/@v/list", "/example.test/!team/@v/list"]
    packages = open_packages(*REFUSED)
    asked = [*(f"/npm{each}" for each in paths), *(f"/go{each}" for each in modules)]
    assert {packages.get(path)[0] for path in [*asked, "/simple/own-lib2/"]} == {404}
    assert index.paths == [*paths, *modules, "/simple/own-lib2/"]


@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize("source", ["server", "folder", "links"])
def test_python_installs_all_but_the_refused(
    installer, source, index, home, workspace, open_packages, monkeypatch
):
    folder = home / "a-folder"
    for name in ("own_lib", "other"):
        file, content = wheel(name)
        page = f"simple/{name.replace('_', '-')}/"
        link = f'<a href="../../{file}">{file}</a>'.encode()
        write(folder, {file: content, f"{page}index.html": link})
        if source == "server":
            index.files |= {f"/{file}": content, f"/{page}": link}
    settings = {
        "folder": ("UV_INDEX", (folder / "simple").as_uri()),
        "links": ("UV_FIND_LINKS", str(folder)),
    }
    if source in settings:
        monkeypatch.setenv(*settings[source])
    packages = open_packages(*REFUSED)
    python = packages.relay.python
    command = {
        "pip": [python.executable, "-m", "pip", "install", "--disable-pip-version-check"],
        "uv": [python.uv, "pip", "install", "--python", python.executable],
    }[installer]
    for name, works in (("Own_Lib", False), ("other", True)):
        argv = [*map(str, command), "--target", "site", name]
        outcome = packages.relay.run(Job(argv, workspace))
        assert (outcome.exit_code == 0) == works, outcome.errors
    assert [each.name for each in workspace.glob("site/*.py")] == ["other.py"]
    assert (packages.route.mounts(), packages.route.fault) == ((), None)


def test_npm_installs_all_but_the_refused(index, workspace, open_packages):
    for name in ("@team/own", "other"):
        index.add_npm(name)
    write(workspace, {"package.json": "{}"})
    packages = open_packages(*REFUSED)
    for wanted in ("alias@npm:@team/own", "${npm_config_registry}@team/own/-/own-1.0.0.tgz"):
        worked, said = packages.run(f"npm install {wanted}")
        assert (worked, WHY in said) == (False, True), said
    assert packages.run("npm install --silent other && ls node_modules") == (True, "other\n")
    assert packages.route.fault is None


def test_go_installs_all_but_the_refused(index, workspace, open_packages):
    index.files = go_module("example.test/Team/own") | go_module("example.test/Team/other")
    write(workspace, {"go.mod": "module program\n"})
    packages = open_packages(*REFUSED)
    worked, said = packages.run("go get example.test/Team/own@v1.0.0")
    assert (worked, WHY in said) == (False, True), said
    assert packages.run("go get example.test/Team/other")[0]
    assert "example.test/Team/other v1.0.0" in (workspace / "go.mod").read_text()
    assert packages.route.fault is None


def test_a_server_cannot_link_to_the_hosts_files(index, home, open_packages):
    secret = (write(home, {"other-1.zip": "hunter2"}) / "other-1.zip").as_uri()
    metadata = {"versions": {"1.0.0": {"dist": {"tarball": secret}}}}
    index.files["/simple/other/"] = f'<a href="{secret}">other</a>'.encode()
    index.files["/other"] = json.dumps(metadata).encode()
    packages = open_packages()
    paths = ["/simple/other/other-1.zip", "/npm/other/-/other-1.0.0.tgz"]
    assert [packages.get(path)[0] for path in paths] == [404, 404]


def test_settings_are_read_once_and_only_when_wanted(home, open_packages, monkeypatch):
    script = f'#!/bin/sh\necho "${{0##*/}}" >> {home}/asked; echo {{}}\n'
    for program in write(home / "bin", {"npm": script, "go": script}).iterdir():
        program.chmod(0o755)
    monkeypatch.setenv("PATH", str(home / "bin"))
    packages = open_packages()
    packages.route.environment("http://relay")
    packages.get("/simple/other/")
    assert not (home / "asked").exists()
    for path in ["/npm/other", "/go/example.test/other/@v/list"] * 2:
        packages.get(path)
    assert (home / "asked").read_text() == "npm\ngo\n"


def test_a_machine_without_npm_or_go_says_so(home, open_packages, monkeypatch):
    monkeypatch.setenv("PATH", str(home))
    monkeypatch.delenv("GOPROXY")
    monkeypatch.delenv("NPM_CONFIG_GLOBALCONFIG")
    packages = open_packages()
    for path in ("/npm/other", "/go/example.test/other/@v/list"):
        status, body = packages.get(path)
        assert (status, b"The relay knows no" in body) == (404, True)
    assert packages.route.fault is None
