"""Bad input gets one message and exit code 2, and nothing is written."""

import json
import shutil

import pytest

from tests.support.commands import longwatch, run, run_arguments
from tests.support.files import contents, write


def refusal(*arguments):
    done = longwatch(*arguments, code=2)
    assert done.stdout == ""
    [line] = done.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("files", "agent", "message"),
    [
        ({"trajectory.yaml": "formta: 1"}, "null", "trajectory.yaml:1: unknown key 'formta'"),
        ({"checkpoint_1.md": ""}, "null", "checkpoint_1.md: this spec is empty"),
        ({"tests/test_checkpoint_2.py": "def ("}, "null", "test_checkpoint_2.py: pytest cannot"),
        ({}, "refrence", "Did you mean 'reference'?"),
        ({}, "replay:absent", "absent: no such folder to replay"),
    ],
)
def test_refused_before_the_folder_is_made(files, agent, message, calc, out):
    assert message in refusal(*run_arguments(write(calc, files), agent, out))
    assert not out.exists()


def test_missing_reference(calc, out):
    shutil.rmtree(calc / "solutions")
    assert "reference solution is missing" in refusal(*run_arguments(calc, "reference", out))


def test_two_trajectories_of_one_name(calc, out):
    assert "one name" in refusal(*run_arguments(calc, "null", out, calc))


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_out_holds_something_else(name, calc, out):
    write(out, {name: "[]"})
    for arguments in (run_arguments(calc, "null", out), ["demo", "--out", out], ["report", out]):
        assert str(out) in refusal(*arguments)
    assert "holds something else" in refusal(*run_arguments(calc, "null", out / name))
    assert contents(out) == {name: b"[]"}


def test_out_holds_another_run(calc, out):
    run(calc, "null", out, "--checkpoints", 1)
    before = contents(out)
    for agent, options, message in [
        ("spam", ["--checkpoints", 1], "its agent is 'null', not 'spam'"),
        ("null", ["--checkpoints", 1, "--seed", 4], "its seed is 0, not 4"),
        ("null", [], "through 1 checkpoints, not 2"),
    ]:
        assert message in refusal(*run_arguments(calc, agent, out, *options))
    write(calc, {"checkpoint_1.md": "Subtract."})
    assert "have changed since" in refusal(*run_arguments(calc, "null", out, "--checkpoints", 1))
    assert contents(out) == before


def test_a_newer_format(out):
    write(out, {"manifest.json": json.dumps({"format_version": 99})})
    assert "Upgrade Longwatch" in refusal("report", out)
