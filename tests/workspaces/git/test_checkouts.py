"""Folders and hashes are used again, and no edit can hide in them."""

import mmap
import os
import shutil
import stat
import tempfile
import time
from pathlib import Path

import pytest

from tests.support.files import contents, write
from workspaces.files import mirror, remove, scratch_folder
from workspaces.git.checkouts import Checkouts, private_copy
from workspaces.git.seals import Moment
from workspaces.git.snapshots import Snapshots

FILES = {"a.py": "one\n", "pkg/b.py": "two\n", "pkg/deep/c.py": "three\n"}
IN_MEMORY = [place for place in ["/dev/shm"] if os.access(place, os.W_OK)]


@pytest.fixture(params=[None, *IN_MEMORY])
def home(request, monkeypatch):
    """A folder on the disk, or on tmpfs, that also takes the checkouts."""
    with scratch_folder(request.param) as folder:
        monkeypatch.setattr(tempfile, "tempdir", str(folder))
        yield folder


@pytest.fixture
def snapshots(home):
    return Snapshots(home / "snapshots.git")


def take(snapshots, folder):
    return snapshots.take(folder, parent=None, message="m").tree


def settle(folder):
    """Wait for the file system's clock to tick, after which its files' seals are believed."""
    now = Moment.now(folder).nanoseconds
    while Moment.now(folder).nanoseconds == now:
        time.sleep(0.001)


def overwrite(folder):
    before = (folder / "a.py").stat()
    with (folder / "a.py").open("r+b") as file:
        file.write(b"0")
    os.utime(folder / "a.py", ns=(before.st_atime_ns, before.st_mtime_ns))


def write_through_a_map(folder):
    with (folder / "a.py").open("r+b") as file, mmap.mmap(file.fileno(), 0) as content:
        assert content[:1] == b"o"
        content[:1] = b"0"


def swap(folder):
    shutil.copystat(folder / "a.py", write(folder, {"other": "0ne\n"}) / "other")
    (folder / "other").replace(folder / "a.py")


def link_a_folder_out(folder):
    (folder / "pkg").rename(folder.with_name("outside"))
    (folder / "pkg").symlink_to(folder.with_name("outside"))


def turn_a_file_into_a_folder(folder):
    remove(folder / "a.py")
    write(folder, {"a.py/inner": ""})


HIDDEN_EDITS = [overwrite, write_through_a_map, swap]
DAMAGE = [
    *HIDDEN_EDITS,
    link_a_folder_out,
    turn_a_file_into_a_folder,
    remove,
    lambda folder: write(folder, {"pkg/__pycache__/b.pyc": "", ".git/HEAD": "", "new/x": ""}),
    lambda folder: remove(folder / "pkg/deep"),
    lambda folder: [(folder / name).chmod(0) for name in ("pkg/b.py", "pkg", "")],
    lambda folder: os.link(folder / "a.py", folder / "pkg/twin"),
]


def state(folder):
    modes = {p.relative_to(folder): stat.filemode(p.lstat().st_mode) for p in folder.rglob("*")}
    return contents(folder), modes


@pytest.mark.parametrize("edit", HIDDEN_EDITS)
@pytest.mark.parametrize("waits", [False, True])
def test_no_edit_hides_from_a_snapshot(home, snapshots, edit, waits):
    workspace = write(home / "workspace", FILES)
    if waits:
        settle(home)
    first = take(snapshots, workspace)
    edit(workspace)
    assert snapshots.changed_lines(first, take(snapshots, workspace)) == {"a.py": (1, 1)}


@pytest.mark.parametrize("damage", DAMAGE)
def test_nothing_that_a_job_did_to_its_copy_reaches_the_next(home, snapshots, damage):
    # The last files to be written may share the clock's tick, and are never believed.
    tree = take(snapshots, write(home / "workspace", FILES | {f"z{n}": "" for n in range(60)}))
    with snapshots.exported(tree) as fresh, Checkouts(snapshots).lend_to_read(tree) as solution:
        with private_copy(solution) as copy:
            damage(copy)
        with private_copy(solution) as again:
            assert again == copy
            assert state(again) == state(solution) == state(fresh)


def test_a_checkout_moves_to_another_tree_and_goes_when_closed(home, snapshots):
    workspace, checkouts = write(home / "workspace", FILES), Checkouts(snapshots)
    with checkouts.lend(take(snapshots, workspace)):
        remove(workspace / "pkg/deep")
        turn_a_file_into_a_folder(workspace)
        (write(workspace, {"pkg/deep": "a file\n"}) / "pkg/b.py").chmod(0o755)
        (workspace / "link").symlink_to("pkg")
    tree = take(snapshots, workspace)
    with checkouts.lend(tree) as moved, snapshots.exported(tree) as fresh:
        assert state(moved) == state(fresh)
        assert (moved / "link").readlink() == Path("pkg")
    checkouts.close()
    assert not moved.parent.exists()


def test_a_mirror_shares_only_what_is_never_rewritten(tmp_path):
    source = write(tmp_path / "git", {"objects/pack/p": "pack", "HEAD": "old"})
    mirror(source, tmp_path / "copy", never_rewritten="objects")
    assert (tmp_path / "copy/objects/pack/p").samefile(source / "objects/pack/p")
    (source / "HEAD").write_text("new")
    remove(source / "objects")
    assert contents(tmp_path / "copy") == {"objects/pack/p": b"pack", "HEAD": b"old"}
