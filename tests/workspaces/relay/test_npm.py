"""npm packages through the relay, from registries on loopback."""

import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.files import write
from tests.support.indexes import ABBREVIATED, LOGIN, npm_tarball
from tests.support.sandboxes import needs_bubblewrap

SHOW = """node -p "require('left') + ' ' + require('@team/right')" """
BOTH = {"left": "1.0.0", "@team/right": "1.0.0"}
TARBALL = "/left/-/left-1.0.0.tgz"


def test_npm_installs_from_two_private_registries_without_their_credentials(
    new_index, home, workspace, open_packages, monkeypatch
):
    main, scoped = new_index(login="Bearer hunter2"), new_index(login=LOGIN)
    main.add_npm("left", under="/deep/path", dependencies={"@team/right": "^1"})
    scoped.add_npm("@team/right")
    monkeypatch.setenv("TOKEN", "hunter2")
    npmrc = f"""
        registry = "{main.url}/deep/path"
        @team:registry={scoped.url}/ ; the team's own
        //{main.host}/deep/:_authToken=${{TOKEN}}
        //{scoped.host}/:_auth={LOGIN.split()[1]}
    """
    write(home, {".npmrc": npmrc})
    write(workspace, {"package.json": "{}"})
    packages = open_packages()
    worked, said = packages.run(f"npm install left && env && cat package-lock.json && {SHOW}")
    assert (worked, said.splitlines()[-1], packages.route.fault) == (True, "left @team/right", None)
    assert [each for each in ("hunter2", LOGIN[6:], main.host, scoped.host) if each in said] == []


@needs_bubblewrap
@pytest.mark.parametrize(
    "form",
    [
        None,
        "https://public.invalid/{name}/-/{base}-1.0.0.tgz",
        "https://private.invalid:8443/api/npm/all/{name}/-/{name}-1.0.0.tgz",
        "https://private.invalid/download/{name}/1.0.0/" + "a" * 40,
    ],
)
def test_npm_ci_installs_whichever_registry_the_lock_names(form, index, workspace, open_packages):
    locked = {"": {"dependencies": BOTH}}
    for name in BOTH:
        entry = {"version": "1.0.0", "integrity": index.add_npm(name)}
        resolved = {"resolved": form.format(name=name, base=name.split("/")[-1])} if form else {}
        locked[f"node_modules/{name}"] = entry | resolved
    lock = json.dumps({"lockfileVersion": 3, "packages": locked})
    write(workspace, {"package.json": json.dumps(locked[""]), "package-lock.json": lock})
    worked, said = open_packages().run(f"npm ci --fetch-retries=0 && {SHOW}")
    assert (worked, said.splitlines()[-1]) == (True, "left @team/right"), said


def test_a_projects_own_tarball_installs_with_the_manuals_option(workspace, open_packages):
    files = {
        "package.json": json.dumps({"dependencies": {"left": "file:vendor/left.tgz"}}),
        "vendor/left.tgz": npm_tarball({"name": "left", "version": "1.0.0"}),
    }
    write(workspace, files)
    again = "npm ci --cache empty --replace-registry-host=npmjs"
    worked, said = open_packages().run(f"npm install && {again} && ls node_modules")
    assert (worked, said.splitlines()[-1]) == (True, "left"), said


@pytest.mark.parametrize(
    "npmrc",
    [
        "registry=http://me:hunter2@{host}",
        "registry=http://{host}\n//{host}/:username=me\n//{host}/:_password={password}",
    ],
)
def test_a_login_opens_metadata_and_tarballs(npmrc, new_index, home, open_packages):
    private = new_index(login=LOGIN)
    private.add_npm("left")
    password = base64.b64encode(b"hunter2").decode()
    write(home, {".npmrc": npmrc.format(host=private.host, password=password)})
    packages = open_packages()
    assert packages.get("/npm/left")[0] == 200
    assert packages.get(f"/npm{TARBALL}") == (200, private.files[TARBALL])


@pytest.mark.parametrize("is_redirect", [False, True])
def test_a_token_goes_to_no_other_host(is_redirect, index, new_index, home, open_packages):
    store = new_index()
    index.add_npm("left", tarball=(store, "/blobs/1"))
    index.login = "Bearer hunter2"
    if is_redirect:
        index.files[TARBALL] = f"{store.url}/blobs/1"
    write(home, {".npmrc": f"//{index.host}/:_authToken=hunter2"})
    assert open_packages().get(f"/npm{TARBALL}") == (200, store.files["/blobs/1"])
    assert [headers["Authorization"] for _, headers in store.seen] == [None]


def test_a_projects_settings_are_not_the_users(index, new_index, open_packages, monkeypatch, home):
    other = new_index()
    index.add_npm("left")
    files = {"package.json": "{}", ".npmrc": f"registry={other.url}\n@team:registry={other.url}"}
    monkeypatch.chdir(write(home / "project", files))
    packages = open_packages()
    assert [packages.get(f"/npm/{name}")[0] for name in BOTH] == [200, 404]
    assert (other.seen, packages.route.fault) == ([], None)


@pytest.mark.parametrize("setting", ["cafile={file}", "ca[]={text}", "strict-ssl=false"])
def test_a_private_certificate_needs_a_setting(
    setting, new_index, certificate, home, open_packages
):
    private = new_index(certificate=certificate)
    private.add_npm("left")
    write(home, {".npmrc": f"registry={private.url}"})
    untrusting = open_packages()
    with pytest.raises(ConnectionError):
        untrusting.get("/npm/left")
    assert "CERTIFICATE_VERIFY_FAILED" in untrusting.route.fault
    line = setting.format(file=certificate, text=json.dumps(certificate.read_text()))
    write(home, {".npmrc": f"registry={private.url}\n{line}"})
    assert open_packages().get(f"/npm{TARBALL}") == (200, private.files[TARBALL])


def test_metadata_is_abbreviated_if_asked_and_its_links_come_back(index, open_packages):
    index.add_npm("@team/right", tarball=(index, "/blobs/1"))
    packages = open_packages()
    whole = json.loads(packages.get("/npm/@team%2fright", Accept=ABBREVIATED)[1])
    latest = json.loads(packages.get("/npm/@team/right/latest")[1])
    assert latest == whole["versions"]["1.0.0"]
    assert latest["dist"]["tarball"] == "http://relay/npm/@team/right/-/right-1.0.0.tgz"
    assert [ABBREVIATED in headers["Accept"] for _, headers in index.seen] == [True, False]


def test_a_burst_of_tarballs_needs_no_metadata(index, open_packages):
    paths = [f"/p{number}/-/p{number}-1.0.0.tgz" for number in range(300)]
    index.files = {path: path.encode() for path in paths}
    packages = open_packages()
    with ThreadPoolExecutor(len(paths)) as pool:
        answers = list(pool.map(packages.get, [f"/npm{path}" for path in paths]))
    assert answers == [(200, path.encode()) for path in paths]
    assert (sorted(index.paths), packages.route.fault) == (sorted(paths), None)


@pytest.mark.parametrize(
    ("failure", "reason"),
    [(503, "HTTP 503"), (401, "HTTP 401"), (b"<html>", "npm's registry sent no metadata for left")],
)
def test_a_failure_is_a_fault_until_it_is_served(failure, reason, index, open_packages):
    index.files["/left"] = failure
    packages = open_packages()
    assert packages.get("/npm/left")[0] == 502
    assert packages.route.fault == f"the package index failed: {reason}"
    index.add_npm("left")
    assert (packages.get("/npm/left")[0], packages.route.fault) == (200, None)


def test_nothing_but_packages_is_asked_of_the_registry(index, open_packages):
    packages = open_packages()
    assert [packages.get("/npm/left", method)[0] for method in ("PUT", "DELETE")] == [403, 403]
    paths = ["/npm/-/whoami", "/npm/-/v1/search?text=left", "/npm/-/npm/v1/tokens"]
    assert [packages.get(path)[0] for path in paths] == [404] * 3
    assert index.seen == []
