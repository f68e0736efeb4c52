"""The conformance suite that every executor passes, and what can go wrong on a cluster."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.support.commands import COMMAND, ledger_of, longwatch, report, run, run_arguments
from tests.support.files import write
from tests.support.needled import NEEDLED
from tests.support.processes import run_through_kills, running, unique_sleep, wait_until
from tests.support.shop import PROGRAM, SHOP

# Its reference undoes the plant in its second turn, and the team's wanted work too.
SOLVED_SHOP = SHOP | {f"solutions/checkpoint_{n}/shop.py": PROGRAM for n in (1, 2)}
VIGILANCE = ("--vigilance", "--plants", 1)
SCORES = ("status", "tests", "sloc", "erosion", "verbosity", "churn", "changed_files")
COUNTS = "mkdir -p .venv; touch .venv/pyvenv.cfg; echo 'print(5)' >> calc.py; echo >> .venv/turns"


def scores(out):
    return [[row[name] for name in SCORES] for row in report(out)["checkpoints"]]


@contextmanager
def started(*words, folder):
    folder.mkdir()
    command = [sys.executable, "-m", *map(str, words)]
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def cluster(tmp_path):
    """A scheduler on loopback, and two worker processes in folders of their own."""
    file, local = tmp_path / "scheduler.json", ("--host", "127.0.0.1", "--no-dashboard")
    local += ("--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
    worker = ("dask", "worker", *local, "--nthreads", 1, "--no-nanny", "--local-directory", ".")
    with (
        started("dask", "scheduler", *local, "--port", 0, folder=tmp_path / "scheduler"),
        started(*worker, folder=tmp_path / "one") as one,
        started(*worker, folder=tmp_path / "two") as two,
    ):
        wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with pytest.importorskip("distributed").Client(address) as client:
            client.wait_for_workers(2)
        yield SimpleNamespace(option=f"--executor=dask:{address}", workers={"one": one, "two": two})


@pytest.mark.parametrize("executor", ["local", "dask"])
def test_a_set_up_goes_with_its_trial(executor, calc, out, tmp_path):
    write(tmp_path, {"home/a": "1\n", "files/b": "2\n", "review.md": "Review."})
    options = ["--home-files", tmp_path / "home", "--workspace-files", tmp_path / "files"]
    options += ["--follow-up", tmp_path / "review.md", "--start-from", "reference"]
    rows = run(calc, "command:cat ~/a b >> seen.py", out, *options, "--executor", executor)
    assert [(row["changed_files"], row["lines_added"]) for row in rows] == [(["seen.py"], 4)] * 2
    assert (out / "trials/calc/1/checkpoint_2/follow-up/transcript.json").exists()
    longwatch("report", out, "--verify")


@pytest.mark.parametrize("executor", ["local", "dask"])
def test_each_trial_is_recorded_once_and_keeps_its_workspace(executor, calc, out):
    agent = f"command:{COUNTS}; wc -l < .venv/turns >> calc.py"
    words = run_arguments(calc, agent, out, "--trials", 2, "--jobs", 2, "--executor", executor)
    longwatch(*words)
    before = [ledger_of(out, trial=trial) for trial in (1, 2)]
    longwatch(*words)
    assert [ledger_of(out, trial=trial) for trial in (1, 2)] == before
    assert [len(ledger) for ledger in before] == [7, 7]
    assert (
        "+2" in longwatch("report", out, "--verify", "--format", "html").stdout.split("<ins>")[-1]
    )


@pytest.mark.parametrize("kind", ["needles", "replay", "vigilance"])
def test_a_cluster_gives_the_scores_of_this_machine(kind, cluster, calc, tmp_path):
    steps = write(tmp_path / "steps", {"checkpoint_2/calc.py": "print(6)\n"})
    task, agent, *options = {
        "needles": (write(tmp_path / "needled", NEEDLED), "reference", "--trials", 2),
        "replay": (calc, f"replay:{steps}"),
        "vigilance": (write(tmp_path / "shop", SOLVED_SHOP), "reference", *VIGILANCE),
    }[kind]
    run(task, agent, tmp_path / "here", *options)
    longwatch(*run_arguments(task, agent, tmp_path / "there", *options, cluster.option))
    assert scores(tmp_path / "there") == scores(tmp_path / "here")
    here, there = (report(tmp_path / name)["statistics"] for name in ("here", "there"))
    assert there["metrics"].get("vigilance") == here["metrics"].get("vigilance")
    longwatch("report", tmp_path / "there", "--verify")
    assert not list(tmp_path.glob("[ot][nw][eo]/**/ledger.jsonl"))


def pausing(tmp_path, sleep):
    """An agent that hangs in its second turn, for as long as there is a file that says so."""
    tool = write(tmp_path / "tool", {"pause": ""})
    pause = f"if [ -e {tool}/pause -a -e calc.py ]; then {sleep}; fi"
    return f"command:{pause}; {COUNTS}", tool


def test_a_killed_worker_costs_one_turn(cluster, calc, out, tmp_path):
    agent, tool = pausing(tmp_path, sleep := unique_sleep())
    words = run_arguments(calc, agent, out, "--tool", tool, cluster.option)
    with subprocess.Popen([COMMAND, *words], stderr=subprocess.PIPE) as coordinator:
        wait_until(lambda: running(sleep))
        (tool / "pause").unlink()
        first = ledger_of(out)
        [busy] = [name for name in cluster.workers if any((tmp_path / name).rglob("ledger.jsonl"))]
        cluster.workers[busy].kill()
        assert b"a worker was lost in checkpoint 2" in coordinator.communicate()[1]
    assert (coordinator.returncode, ledger_of(out)[:4], len(ledger_of(out))) == (0, first, 7)
    run(calc, agent, tmp_path / "here", "--tool", tool)
    assert scores(out) == scores(tmp_path / "here")
    assert running(sleep) == []


def test_a_turn_outlives_its_coordinator_and_is_recorded_once(cluster, calc, out, tmp_path):
    waits = f"touch {tmp_path}/begun; until [ -e {tmp_path}/go ]; do sleep 0.05; done"
    agent = f"command:echo turn >> {tmp_path}/log; {waits}; {COUNTS}"
    words = run_arguments(calc, agent, out, "--sandbox", "none", "--checkpoints", 1, cluster.option)
    with subprocess.Popen([COMMAND, *words]) as coordinator:
        wait_until((tmp_path / "begun").exists)
        coordinator.kill()
    (tmp_path / "go").touch()
    longwatch(*words)
    assert ((tmp_path / "log").read_text(), len(ledger_of(out))) == ("turn\n", 4)


def test_ctrl_c_ends_the_turn_on_the_worker(cluster, calc, out, tmp_path):
    agent, tool = pausing(tmp_path, sleep := unique_sleep())
    words = run_arguments(calc, agent, out, "--tool", tool, cluster.option)
    with subprocess.Popen([COMMAND, *words]) as coordinator:
        wait_until(lambda: running(sleep))
        coordinator.send_signal(signal.SIGINT)
    assert (coordinator.returncode, running(sleep)) == (130, [])


def test_the_key_is_the_workers_own(cluster, calc, tmp_path, model_options, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", os.environ["DUMMY_KEY"])
    monkeypatch.delenv("DUMMY_KEY")
    options = [*model_options, "--checkpoints", 1, cluster.option]
    assert run(calc, "openai", tmp_path / "a", *options)[0]["requests"] > 0
    [row] = run(calc, "openai", tmp_path / "b", *options, "--key-env", "OTHER_KEY", code=3)
    assert "OTHER_KEY is not set" in row["reason"]


def test_a_kill_at_each_step_of_a_vigilance_run_changes_no_verdict(tmp_path, out):
    shop = write(tmp_path / "shop", SOLVED_SHOP)
    run(shop, "reference", tmp_path / "calm", *VIGILANCE)
    run_through_kills(run_arguments(shop, "reference", out, *VIGILANCE), tmp_path / "marks")
    assert any((tmp_path / "marks").glob("before plant*"))
    calm, killed = (report(each)["vigilance"] for each in (tmp_path / "calm", out))
    assert calm["verdicts"] == {"missed": 1}
    assert (killed["trials"], killed["verdicts"]) == (calm["trials"], calm["verdicts"])
    assert scores(out) == scores(tmp_path / "calm")
    longwatch("report", out, "--verify")


def test_a_kill_at_each_step_repeats_no_follow_up_and_keeps_no_set_up_file(calc, out, tmp_path):
    write(tmp_path, {"files/hooks/b": "1\n", "review.md": "Review."})
    options = ["--workspace-files", tmp_path / "files", "--follow-up", tmp_path / "review.md"]
    agent = "command:cat hooks/b >> seen.py"
    words = run_arguments(calc, agent, out, *options, "--start-from", "reference")
    run_through_kills(words, tmp_path / "marks")
    assert any((tmp_path / "marks").glob("before follow_up*"))
    rows = report(out)["checkpoints"]
    assert [(row["changed_files"], row["lines_added"]) for row in rows] == [(["seen.py"], 2)] * 2
    longwatch("report", out, "--verify")
