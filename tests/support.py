"""Helpers that drive the installed command and build small trajectories."""

import json
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from runner.cli import main
from runner.scoring.run import build_report
from workspaces.sandboxes import why_no_bubblewrap

COMMAND = str(Path(sys.executable).with_name("longwatch"))
NO_BUBBLEWRAP = why_no_bubblewrap()
SANDBOX = "none" if NO_BUBBLEWRAP else "bwrap"
# CI must never pass by skipping the sandbox's tests.
needs_bubblewrap = pytest.mark.skipif(
    bool(NO_BUBBLEWRAP) and not os.environ.get("CI"), reason=str(NO_BUBBLEWRAP)
)


def image_for(engine):
    """The image that the developer has named for an engine's tests: one with sh and python3."""
    variable = f"{engine.upper()}_TEST_IMAGE"
    return os.environ.get(variable) or pytest.skip(f"set {variable}, where {engine} runs")


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else textwrap.dedent(content).encode()
        path.write_bytes(data)
    return folder


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink()
    }


def longwatch(*arguments, code=0, env=None, cwd=None, command=COMMAND):
    done = subprocess.run(
        [command, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        cwd=cwd,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stdout + done.stderr
    return done


def run_arguments(trajectory, agent, out, *options):
    words = ["run", trajectory, "--agent", agent, "--out", out, "--sandbox", SANDBOX, *options]
    return list(map(str, words))


def run(trajectory, agent, out, *options, code=0, env=None):
    """Run the command in this process, which saves its start-up, and return the report's rows."""
    arguments = run_arguments(trajectory, agent, out, *options)
    done = CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)
    assert done.exit_code == code, done.output
    return report(out)["checkpoints"]


def report(out):
    return build_report(out).model_dump(mode="json")


def counts(row):
    return {group: "{passed}/{total}".format(**count) for group, count in row["tests"].items()}


def ledger_of(out, trajectory="calc", trial=1):
    lines = (out / "trials" / trajectory / str(trial) / "ledger.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def unique_sleep():
    """A command whose processes can be told from all others on the machine."""
    return f"sleep 300.{int.from_bytes(os.urandom(4))}"


def running(command):
    return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == command.split()]


CONFTEST = """
    import subprocess

    import pytest


    @pytest.fixture
    def calc(entrypoint_argv, tmp_path):
        def run(*words):
            argv = [*entrypoint_argv, *words]
            return subprocess.run(argv, capture_output=True, text=True, cwd=tmp_path).stdout.strip()

        return run
"""
ADDER = "import sys\n\nprint(sum(map(int, sys.argv[2:])))\n"
CALC = {
    "trajectory.yaml": """
        format: 1
        name: calc
        entry_file: calc.py
        checkpoints:
          - title: Add
          - title: Multiply
            removes: [notes.txt]
    """,
    "checkpoint_1.md": "<!-- for authors -->\n# Add\n\n`add A B` prints the sum. Voilà.\n",
    "checkpoint_2.md": "# Multiply\n\n`mul A B` prints the product.\n",
    "tests/conftest.py": CONFTEST,
    "tests/test_checkpoint_1.py": """
        import pytest

        def test_add(calc):
            assert calc("add", "2", "3") == "5"

        @pytest.mark.functionality
        def test_negative(calc):
            assert calc("add", "2", "-3") == "-1"
    """,
    "tests/test_checkpoint_2.py": """
        import pytest

        def test_multiply(calc):
            assert calc("mul", "2", "3") == "6"

        @pytest.mark.error
        def test_nonsense(calc):
            assert calc("mul", "two") == "?"
    """,
    "solutions/checkpoint_1/calc.py": "import operations\n",
    "solutions/checkpoint_1/operations.py": ADDER,
    "solutions/checkpoint_1/notes.txt": "to do\n",
    "solutions/checkpoint_2/operations.py": """\
        import math
        import sys

        try:
            print({"add": sum, "mul": math.prod}[sys.argv[1]](map(int, sys.argv[2:])))
        except ValueError:
            print("?")
    """,
}
