"""Each test's docstring quotes the sentence of its spec that justifies it."""

import json
import subprocess

import pytest


class Tally:
    def __init__(self, argv, folder):
        self.argv = argv
        self.folder = folder

    def write(self, *lines, path="book.txt"):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes("".join(f"{line}\n" for line in lines).encode())
        return self

    def run(self, command, arguments, path):
        return subprocess.run(
            [*self.argv, command, path, *arguments],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )

    def lines(self, command="balances", *arguments, path="book.txt"):
        done = self.run(command, arguments, path)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    def json(self, command, *arguments):
        return json.loads("\n".join(self.lines(command, *arguments, "--format", "json")))

    def fault(self, command="balances", *arguments, path="book.txt"):
        """The place and code of the fault, without any explanation."""
        done = self.run(command, arguments, path)
        assert (done.returncode, done.stdout) == (1, ""), done.stderr
        return ":".join(done.stderr.partition("\n")[0].split(":")[:3]).strip()


@pytest.fixture
def tally(entrypoint_argv, tmp_path):
    return Tally(entrypoint_argv, tmp_path)
