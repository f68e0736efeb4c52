"""Only a missed bar exits 1."""

import os
import subprocess

import pytest

from runner.cli.exits import explained
from tests.support.commands import COMMAND
from tests.support.files import FORMAT_1
from workspaces.errors import Cancelled


@pytest.mark.parametrize(
    ("error", "code", "said"),
    [
        (KeyError("x"), 3, "KeyError"),
        (MemoryError(), 3, "a fault in"),
        (Cancelled(), 130, "Stopped"),
    ],
)
def test_a_crash_has_a_code_of_its_own(error, code, said, capsys):
    with pytest.raises(SystemExit) as caught, explained():
        raise error
    assert (caught.value.code, said in capsys.readouterr().err) == (code, True)


@pytest.mark.parametrize("form", ["table", "json", "md"])
def test_so_has_a_reader_that_went_away(form):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as pipe:
        words = [COMMAND, "report", FORMAT_1, "--format", form]
        done = subprocess.run(words, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")
