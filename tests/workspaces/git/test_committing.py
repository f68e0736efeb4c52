"""A teammate's commit must land, and stay small, whatever the agent did to its repository."""

import os
import subprocess

import pytest

from tests.support.files import write
from tests.support.shop import git
from workspaces.git.committing import AGENT, Author, WorkspaceRepository

TEAMMATE = Author("kavo", "kavo@localhost")
DOINGS = {
    "nothing committed": "true",
    "deleted": "rm -rf .git",
    "a file in its place": "rm -rf .git; echo 'gitdir: ..' > .git",
    "a link in its place": "rm -rf .git; ln -s ../.git .git",
    "corrupt": "rm -rf .git/objects/??",
    "locked": "touch .git/index.lock",
    "rewritten": "git checkout -q --orphan new; git commit -qam all",
    "detached": "git checkout -q --detach",
    "unborn": "rm -rf .git; git init -q",
    "mid-merge": (
        "git checkout -qb side; git commit -qam one; git checkout -q main; echo x > a.py;"
        "git commit -qam two; git merge side; true"
    ),
    "a nested repository": "git init -q inner; touch inner/file",
    "hooks and settings": (
        "mkdir .githooks; printf '#!/bin/sh\\ntouch ran; exit 1' > .githooks/pre-commit;"
        "chmod +x .githooks/*; git config core.hooksPath .githooks; git config commit.gpgSign true"
    ),
}


@pytest.mark.parametrize("doing", DOINGS)
def test_a_commit_lands(tmp_path, sandbox, doing):
    git(tmp_path, "init", "--quiet")
    workspace = write(tmp_path / "workspace", {"a.py": "1\n", "b.py": "1\n"})
    history = WorkspaceRepository(sandbox, workspace, ["data"], TEAMMATE, tmp_path / "salvage")
    history.commit(AGENT, "Start")
    write(workspace, {"a.py": "2\n", "env/pyvenv.cfg": "", "data/big": "", "__pycache__/a": ""})
    env = {"PATH": "/usr/bin:/bin", **AGENT.variables}
    subprocess.run(["sh", "-c", DOINGS[doing]], cwd=workspace, env=env, check=True)

    history.commit(AGENT, "Save")
    write(workspace, {"b.py": "2\n"})
    history.commit(TEAMMATE, "Tidy", ["b.py"])

    assert git(workspace, "show", "--format=%an: %s", "--numstat") == "kavo: Tidy\n\n1\t1\tb.py\n"
    assert git(workspace, "diff", "HEAD") == ""
    assert not {"env", "data", "ran"} & set(
        git(workspace, "ls-tree", "--name-only", "HEAD").split()
    )
    assert git(tmp_path, "rev-list", "--all") == ""


def test_an_edit_that_keeps_size_and_time_is_committed(tmp_path, sandbox):
    """Git outside the sandbox can rewrite the index so that the edit looks older than it."""
    workspace = write(tmp_path / "workspace", {"a.py": "1\n"})
    history = WorkspaceRepository(sandbox, workspace, [], TEAMMATE, tmp_path / "salvage")
    os.utime(workspace / "a.py", (1e9, 1e9))
    history.commit(AGENT, "Start")
    git(workspace, "config", "core.trustctime", "false")
    (workspace / "a.py").write_text("2\n")
    os.utime(workspace / "a.py", (1e9, 1e9))

    history.commit(AGENT, "Save")

    assert git(workspace, "show", "HEAD:a.py") == "2\n"
