"""The commands on a Python that lacks what Windows lacks. No real Windows is tried."""

import json
import sys
from types import SimpleNamespace

import pytest

import runner
from runner.platforms import NEED_UNIX
from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.ledgers import FORMAT_1
from tests.support.repositories import Repo

# The standard library is loaded first, since it chooses its modules by the real platform.
WITHOUT_UNIX = """\
    #!{python}
    import asyncio, concurrent.futures.process, multiprocessing.connection
    import os, signal, socket, socketserver, subprocess, sys

    sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios"]))
    del os.getuid, os.killpg, os.setsid, os.O_NOFOLLOW, socket.AF_UNIX
    del socketserver.ThreadingUnixStreamServer
    from runner.cli import main

    main()
"""


@pytest.fixture
def command(tmp_path):
    script = WITHOUT_UNIX.format(python=sys.executable)
    path = write(tmp_path, {"longwatch": script}) / "longwatch"
    path.chmod(0o755)
    return path


def test_measure_history_and_gate_need_nothing_of_unix(command, tmp_path):
    repo = Repo(repository := tmp_path / "repository")
    for text in ("a = 1\n", "a = 1\nb = 2\n"):
        repo.commit({"a.py": text})
    assert "Error" in longwatch("measure", tmp_path / "absent", command=command, code=2).stderr
    for name, *options in (
        ["measure"],
        ["history"],
        ["gate", "--base", "HEAD~", "--max-eroded-mass-rise", 0],
    ):
        output = tmp_path / f"{name}.json"
        arguments = [name, repository, *options, "--format", "json"]
        longwatch(*arguments, "--output", output, command=command)
        assert (
            json.loads(output.read_text()).keys() == json.loads(longwatch(*arguments).stdout).keys()
        )


@pytest.mark.parametrize(
    "arguments",
    [
        ["list"],
        ["report", FORMAT_1],
        ["compare", FORMAT_1, FORMAT_1],
        ["schema", "plan"],
        ["new", "t"],
    ],
    ids=lambda each: each[0],
)
def test_the_other_commands_that_are_not_refused_work(arguments, command, tmp_path):
    code = 3 if FORMAT_1 in arguments else 0  # That run is unfinished.
    assert longwatch(*arguments, command=command, cwd=tmp_path, code=code).stdout


@pytest.mark.parametrize("name", NEED_UNIX)
def test_the_rest_say_so_at_once(name, monkeypatch):
    monkeypatch.setattr("runner.platforms.sys", SimpleNamespace(platform="win32"))
    assert f"`longwatch {name}` needs Linux or macOS" in longwatch(name, code=2).stderr


def test_and_so_does_the_api(monkeypatch, tmp_path):
    monkeypatch.setattr("runner.platforms.sys", SimpleNamespace(platform="win32"))
    with pytest.raises(runner.RunError, match="WSL"):
        runner.run("tally", agent="null", out=tmp_path)
