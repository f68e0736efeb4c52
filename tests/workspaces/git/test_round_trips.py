"""Any folder of files, programs and links comes out of a snapshot as it went in."""

import os
import stat
import subprocess

from hypothesis import given, settings
from hypothesis import strategies as st

from workspaces.files import scratch_folder
from workspaces.git.snapshots import Snapshots

# These letters sort on either side of the slash, need quoting in git, or are no UTF-8.
NAMES = (
    st.lists(
        st.sampled_from([b"a", b"a.", b"0", b"-", b" ", b"\n", b'"', b"\xff", "é".encode()]),
        min_size=1,
        max_size=3,
    )
    .map(b"".join)
    .map(os.fsdecode)
)
FILES = st.tuples(st.sampled_from(["file", "program"]), st.binary(max_size=30) | st.just(b"a\r\n"))
LINKS = st.tuples(st.just("link"), NAMES | NAMES.map("../{}".format))


def folders(entries):
    return st.dictionaries(NAMES, entries, min_size=1, max_size=4)


def lay_out(folder, entries):
    folder.mkdir()
    for name, entry in entries.items():
        match entry:
            case dict():
                lay_out(folder / name, entry)
            case ("link", target):
                (folder / name).symlink_to(target)
            case (kind, content):
                (folder / name).write_bytes(content)
                (folder / name).chmod(0o755 if kind == "program" else 0o644)


def read(path):
    if path.is_symlink():
        return "link", str(path.readlink())
    if path.is_dir():
        return {child.name: read(child) for child in path.iterdir()}
    return "program" if path.stat().st_mode & stat.S_IXUSR else "file", path.read_bytes()


@settings(max_examples=40)
@given(folders(st.recursive(FILES | LINKS, folders, max_leaves=8)))
def test_a_snapshot_gives_back_its_files_and_git_finds_no_fault(entries):
    with scratch_folder() as scratch:
        lay_out(scratch / "work", entries)
        snapshots = Snapshots(scratch / "snapshots.git")
        taken = snapshots.take(scratch / "work", parent=None, message="")
        snapshots.export(taken.tree, scratch / "copy")
        assert (read(scratch / "copy"), taken.left_out) == (entries, {})
        assert snapshots.take(scratch / "copy", parent=None, message="").tree == taken.tree
        subprocess.run(["git", "-C", scratch / "snapshots.git", "fsck", "--strict"], check=True)
