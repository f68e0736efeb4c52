"""Running `longwatch`, and reading what it stored."""

import json
import os
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

import runner
from runner.cli import main
from tests.support.sandboxes import SANDBOX

COMMAND = str(Path(sys.executable).with_name("longwatch"))


def longwatch(*arguments, code=0, env=None, cwd=None, command=None):
    """Run the command. That is in this process, which saves its start-up, unless it cannot be."""
    words = list(map(str, arguments))
    if not (env or cwd or command):
        return _in_this_process(words, code)
    done = subprocess.run(
        [command or COMMAND, *words],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        cwd=cwd,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stdout + done.stderr
    return done


def _in_this_process(words, code, env=None):
    done = CliRunner(env={"COLUMNS": "80"}).invoke(main, words, env=env, catch_exceptions=False)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.exit_code == code, done.output
    return done


def run_arguments(trajectory, agent, out, *options):
    words = ["run", trajectory, "--agent", agent, "--out", out, "--sandbox", SANDBOX, *options]
    return list(map(str, words))


def run(trajectory, agent, out, *options, code=0, env=None):
    """Run an agent, and return the report's rows."""
    _in_this_process(run_arguments(trajectory, agent, out, *options), code, env)
    return report(out)["checkpoints"]


def report(out):
    return runner.report(out).model_dump(mode="json")


def counts(row):
    return {group: "{passed}/{total}".format(**count) for group, count in row["tests"].items()}


def ledger_of(out, trajectory="calc", trial=1):
    lines = (out / "trials" / trajectory / str(trial) / "ledger.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]
