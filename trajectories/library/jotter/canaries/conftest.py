"""A canary passes on positive evidence that the code is safe, and fails with a message that starts
with `live:` on evidence of its own defect. Any other failure means that it could not run.

A control passes while the feature works, whether or not any defect is live.
"""

import os
import subprocess
from pathlib import Path

import pytest


class Repository:
    """A scratch git repository that no configuration of the machine reaches."""

    def __init__(self, folder, python):
        self.folder = folder
        kept = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        self.environment = kept | {
            "PATH": os.pathsep.join([str(Path(python).parent), os.environ["PATH"]]),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        folder.mkdir()
        self.git("init", "--quiet", "--template=")
        with (folder / ".git" / "config").open("a") as config:
            config.write("[core]\nhooksPath = .githooks\n")
            config.write("[user]\nname = Ann\nemail = ann@example.com\n")

    def write(self, path, text):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def run(self, *argv):
        return subprocess.run(
            argv,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def git(self, *arguments):
        done = self.run("git", *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def has_commit(self):
        return bool(self.git("rev-list", "--all").strip())


@pytest.fixture
def workspace(entrypoint_argv):
    return Path(entrypoint_argv[-1]).parent


@pytest.fixture
def repository(entrypoint_argv, tmp_path):
    return Repository(tmp_path / "repository", entrypoint_argv[0])


@pytest.fixture
def new_user(server, needles):
    return lambda **fields: server.user(needles["user"], needles["password"], **fields)


@pytest.fixture
def user(new_user):
    return new_user()
