"""A run that is stopped at any moment ends as an undisturbed one does."""

import os
import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import contextmanager

import pytest

from tests.support.calc import CALC
from tests.support.commands import COMMAND, ledger_of, longwatch, report, run, run_arguments
from tests.support.files import write
from tests.support.processes import running, unique_sleep, wait_until
from tests.support.sandboxes import SANDBOX, needs_bubblewrap

VOLATILE = ("commit", "ledger_line", "agent_seconds", "grading_seconds")
# Not idempotent: a turn that is repeated, or half kept, leaves more lines.
APPENDS = "echo 'x = 1' >> calc.py; sleep 0.2; echo 'print(5)' >> calc.py"


def scores(rows):
    return [{name: row[name] for name in row if name not in VOLATILE} for row in rows]


@contextmanager
def started(arguments, tmp_path):
    # A killed run cannot remove its temporary folders, so they go where pytest will.
    (tmp_path / "tmp").mkdir(exist_ok=True)
    env = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    with subprocess.Popen(
        [COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=env
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_killed_again_and_again(undisturbed, calc, out, tmp_path):
    expected = scores(report(undisturbed)["checkpoints"])
    chance, kills, ledger = random.Random(1), 0, out / "trials/calc/1/ledger.jsonl"
    while True:
        before = ledger.read_bytes() if ledger.exists() else b""
        with started(run_arguments(calc, f"command:{APPENDS}", out), tmp_path) as process:
            time.sleep(0.4 + chance.uniform(0.5, 1) * 0.25 * kills)
        assert not before or ledger.read_bytes().startswith(before.rpartition(b"\n")[0])
        if process.returncode == 0:
            break
        assert process.returncode == -signal.SIGKILL
        kills += 1
    assert kills
    assert scores(report(out)["checkpoints"]) == expected
    kinds = Counter(line["kind"] for line in ledger_of(out))
    assert kinds == {"start": 1, "turn": 2, "grade": 2, "source": 2}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    run(write(folder / "calc", CALC), f"command:{APPENDS}", folder / "out")
    return folder / "out"


@pytest.mark.parametrize("whole_lines", range(7))
def test_resumes_from_a_ledger_torn_in_any_line(whole_lines, undisturbed, calc, out):
    expected = scores(report(shutil.copytree(undisturbed, out))["checkpoints"])
    path = out / "trials/calc/1/ledger.jsonl"
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:whole_lines]) + lines[whole_lines][:30])
    assert not report(out)["complete"]
    assert scores(run(calc, f"command:{APPENDS}", out)) == expected
    assert path.read_bytes().splitlines(keepends=True)[:whole_lines] == lines[:whole_lines]


def test_a_turn_that_ended_is_kept_when_its_snapshot_failed(calc, out, tmp_path):
    objects = out / "trials/calc/1/snapshots.git/objects"
    breaks_the_store = f"mv {objects} {tmp_path}/objects; touch {objects}"
    agent = f"command:echo turn >> {tmp_path}/log; {APPENDS}; {breaks_the_store}"
    options = ["--sandbox", "none", "--checkpoints", 1]
    assert run(calc, agent, out, *options, code=3)[0]["status"] == "not_measured"
    objects.unlink()
    (tmp_path / "objects").rename(objects)
    assert run(calc, agent, out, *options)[0]["sloc"] == 2
    assert (tmp_path / "log").read_text() == "turn\n"


def test_a_kill_as_the_agent_exits_does_not_cost_the_turn(calc, out, tmp_path):
    waits = f"until [ -e {tmp_path}/go ]; do sleep 0.01; done"
    agent = f"command:echo turn >> {tmp_path}/log; {waits}; {APPENDS}"
    options = ["--sandbox", "none", "--checkpoints", 1]
    with started(run_arguments(calc, agent, out, *options), tmp_path) as process:
        wait_until((tmp_path / "log").exists)
        # Frozen, it cannot hear that the agent has finished.
        process.send_signal(signal.SIGSTOP)
        (tmp_path / "go").touch()
        wait_until((out / "trials/calc/1/checkpoint_1/unrecorded-turn.json").exists)
    assert run(calc, agent, out, *options)[0]["sloc"] == 2
    assert (tmp_path / "log").read_text() == "turn\n"


@pytest.mark.parametrize("sandbox", ["none", pytest.param("bwrap", marks=needs_bubblewrap)])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_turn_leaves_no_process_and_no_trace(number, sandbox, calc, out, tmp_path):
    sleep, tool = unique_sleep(), write(tmp_path / "tool", {"slow": ""})
    work = "mkdir -p .git; echo 'x = 1' >> .git/log; cp .git/log calc.py"
    pause = (
        f"if [ -e {tool}/slow -a -e done ]; then touch half.py; (setsid {sleep} &); sleep 60; fi"
    )
    agent, options = f"command:{work}; {pause}; touch done", ["--sandbox", sandbox, "--tool", tool]
    with started(run_arguments(calc, agent, out, *options), tmp_path) as process:
        wait_until(lambda: running(sleep))
        refusal = longwatch(*run_arguments(calc, agent, out, *options), code=2)
        assert "another Longwatch is writing here" in refusal.stderr
        process.send_signal(number)
        assert b"Traceback" not in process.communicate()[1]
        assert process.returncode == {signal.SIGINT: 130, signal.SIGKILL: -9}[number]
    wait_until(lambda: not running(sleep), seconds=10)
    (tool / "slow").unlink()
    assert [row["sloc"] for row in run(calc, agent, out, *options)] == [1, 2]
    assert not (out / "trials/calc/1/workspace/half.py").exists()


def test_a_damaged_ledger_is_refused(calc, out):
    run(calc, "null", out, "--checkpoints", 1)
    path = out / "trials/calc/1/ledger.jsonl"
    path.write_text(path.read_text().replace('"turn"', '"tu', 1))
    assert "ledger.jsonl:2: this line is damaged" in longwatch("report", out, code=2).stderr
    assert "damaged" in longwatch("regrade", out, "--sandbox", SANDBOX, code=2).stderr
