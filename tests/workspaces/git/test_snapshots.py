import os
import subprocess

import pytest

from tests.support.files import contents, write
from workspaces.contents import MAX_DEPTH, clear
from workspaces.errors import TooManyFiles
from workspaces.files import overlay, remove
from workspaces.git.snapshots import Snapshots


@pytest.fixture
def workspace(tmp_path):
    return write(tmp_path / "workspace", {"main.py": "one\ntwo\n"})


@pytest.fixture
def snapshots(tmp_path):
    return Snapshots(tmp_path / "snapshots.git")


@pytest.fixture
def round_trip(snapshots, workspace, tmp_path):
    def take_and_export(max_bytes=10**6, **options):
        taken = snapshots.take(workspace, parent=None, message="m", max_bytes=max_bytes, **options)
        snapshots.export(taken.tree, tmp_path / "copy")
        return taken, tmp_path / "copy"

    return take_and_export


def git(folder, *words):
    return subprocess.run(["git", "-C", folder, *words], check=True, capture_output=True).stdout


def test_plain_git_reads_the_history(snapshots, workspace, tmp_path):
    write(workspace, {"a.b": "", "a/z": "", "a0": ""})
    first = snapshots.take(workspace, parent=None, message="First", max_bytes=100)
    write(workspace, {"main.py": "one\n2\n3\n"})
    second = snapshots.take(workspace, parent=first.commit, message="Second", max_bytes=100)
    assert git(tmp_path / "snapshots.git", "log", "--format=%s") == b"Second\nFirst\n"
    assert git(tmp_path / "snapshots.git", "fsck", "--strict") == b""
    assert snapshots.changed_lines(first.tree, second.tree) == {"main.py": (2, 1)}


def test_a_rename_is_no_churn(snapshots, workspace):
    first = snapshots.take(workspace, parent=None, message="m", max_bytes=100)
    (workspace / "main.py").rename(workspace / "app.py")
    write(workspace, {".gitattributes": "* binary\n", "image": b"\0"})
    second = snapshots.take(workspace, parent=None, message="m", max_bytes=100)
    assert snapshots.changed_lines(first.tree, second.tree) == {
        "app.py": (0, 0),
        ".gitattributes": (1, 0),
    }


def test_git_settings_change_nothing(round_trip, workspace, tmp_path, monkeypatch):
    files = {".gitignore": "*\n", ".gitattributes": "* text eol=lf\n", "sub/dos.py": b"a\r\n"}
    expected = contents(write(workspace, files))
    git(workspace, "init")
    git(workspace / "sub", "init")
    monkeypatch.setenv("GIT_DIR", str(workspace / ".git"))
    assert contents(round_trip()[1]) == expected


def test_environments_caches_and_assets_are_left_out(round_trip, workspace):
    write(workspace, {"tools/py/pyvenv.cfg": "", "tools/py/x.py": "", "__pycache__/a.pyc": ""})
    write(workspace, {"data/big": "", "venv/mine.py": "", "pyvenv.cfg": ""})
    assert set(contents(round_trip(assets=["data"])[1])) == {
        "main.py",
        "venv/mine.py",
        "pyvenv.cfg",
    }


def test_odd_files(round_trip, workspace, tmp_path):
    write(tmp_path, {"outside": "secret"})
    write(workspace, {"locked/file": "x", "run.sh": "", "new\nline é": "y"})
    (workspace / "link").symlink_to(tmp_path / "outside")
    (workspace / "empty").mkdir()
    os.mkfifo(workspace / "pipe")
    (workspace / "run.sh").chmod(0o700)
    (workspace / "locked/file").chmod(0)
    (workspace / "locked").chmod(0)
    taken, copy = round_trip()
    assert taken.left_out == {"pipe": "not a regular file"}
    assert contents(copy) == {
        "main.py": b"one\ntwo\n",
        "locked/file": b"x",
        "run.sh": b"",
        "new\nline é": b"y",
    }
    assert (copy / "link").readlink() == tmp_path / "outside"
    assert (copy / "empty").is_dir()
    assert os.access(copy / "run.sh", os.X_OK)


def test_the_largest_files_give_way(round_trip, workspace):
    write(workspace, {"dump.bin": bytes(5000), "small.bin": bytes(50)})
    taken, copy = round_trip(max_bytes=100)
    assert (list(taken.left_out), set(contents(copy))) == (["dump.bin"], {"main.py", "small.bin"})


def test_endless_nesting_is_refused_and_can_be_removed(round_trip, workspace, monkeypatch):
    monkeypatch.chdir(workspace)
    for _ in range(40 * MAX_DEPTH):
        os.mkdir("deep")  # noqa: PTH102 - the absolute path is too long to use
        os.chdir("deep")
    os.chdir(workspace.parent)
    with pytest.raises(TooManyFiles):
        round_trip()
    remove(workspace)
    assert not workspace.exists()


def test_clearing_keeps_environments(workspace):
    clear(write(workspace, {"a/b.py": "", "c/env/pyvenv.cfg": "", "c/d.py": ""}), ())
    assert set(contents(workspace)) == {"c/env/pyvenv.cfg"}
    assert not (workspace / "a").exists()


def test_copying_in_never_follows_a_link_out(workspace, tmp_path):
    outside = write(tmp_path / "outside", {"file": "mine"})
    (workspace / "folder").symlink_to(outside)
    (workspace / "file").symlink_to(outside / "file")
    overlay(write(tmp_path / "new", {"folder/file": "theirs", "file": "theirs"}), workspace)
    assert contents(outside) == {"file": b"mine"}
    assert (workspace / "folder/file").read_text() == "theirs"
