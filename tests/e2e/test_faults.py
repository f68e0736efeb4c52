"""Each fault gives a true status, loses no turn, and leaves nothing running."""

import json
import shutil
import subprocess

import pytest

from runner.store.verifying import discrepancies
from tests.support.calc import CALC
from tests.support.commands import COMMAND, ledger_of, longwatch, report, run, run_arguments
from tests.support.files import FORMAT_1, write
from tests.support.processes import run_through_kills, running, unique_sleep
from tests.support.sandboxes import needs_bubblewrap


def test_a_kill_at_each_step_of_writing_costs_no_turn(calc, out, tmp_path):
    agent = f"command:echo turn >> {tmp_path}/log; echo 'print(5)' > calc.py"
    options = ["--sandbox", "none", "--checkpoints", 1]
    kills = run_through_kills(run_arguments(calc, agent, out, *options), tmp_path / "marks")
    assert kills == {"objects": 2, "before": 4, "after": 4}
    assert (tmp_path / "log").read_text() == "turn\n"
    assert [line["kind"] for line in ledger_of(out)] == ["start", "turn", "grade", "source"]
    assert report(out)["checkpoints"][0]["strict_pass_rate"] == 0.5
    longwatch("report", out, "--verify")


@needs_bubblewrap
def test_a_full_disk_is_not_measured_and_the_run_resumes(calc, tmp_path):
    disk, tool = tmp_path / "disk", write(tmp_path / "tool", {"fill": ""})
    disk.mkdir()
    agent = f"command:echo 'print(5)' > calc.py; [ ! -e {tool}/fill ] || cat /dev/zero > big"
    words = run_arguments(calc, agent, disk / "out", "--tool", tool, "--format", "json")
    script = f'"$@" > {tmp_path}/full.json; rm {tool}/fill; "$@" > {tmp_path}/resumed.json'
    small = ["bwrap", "--dev-bind", "/", "/", "--size", str(32 << 20), "--tmpfs", disk]
    done = subprocess.run([*small, "sh", "-c", script, "sh", COMMAND, *words], capture_output=True)
    assert (done.returncode, b"Traceback" in done.stderr) == (0, False), done.stderr
    full, resumed = (json.loads((tmp_path / f"{n}.json").read_text()) for n in ("full", "resumed"))
    assert {row["status"] for row in full["checkpoints"]} == {"not_measured"}
    assert b"is full" in done.stderr
    assert [row["strict_pass_rate"] for row in resumed["checkpoints"]] == [0.5, 0.25]


@needs_bubblewrap
def test_unruly_agents_are_graded_on_what_they_leave(tmp_path, out):
    sleep, outside = unique_sleep(), write(tmp_path, {"outside": "private"}) / "outside"
    deeds = {
        "floods": ("head -c 200000000 /dev/zero", "finished", 0.5),
        "forks": (f"while :; do {sleep} & done", "process_limit", 0.5),
        "eats": (
            "python -c 'import time; a = bytearray(900 << 20); time.sleep(60)'",
            "memory_limit",
            0.5,
        ),
        "daemon": (f"setsid {sleep} >/dev/null 2>&1 &", "finished", 0.5),
        "huge": ("truncate -s 2G big", "finished", 0.5),
        "fifo": ("mkfifo pipe.py", "finished", 0.5),
        "link": (f"ln -s {outside} link.py", "finished", 0.5),
        "unreadable": ("mkdir d; touch d/a.py; chmod 000 d/a.py d calc.py", "finished", 0.5),
        "deletes": ("rm -rf /workspace; true", "finished", 0),
    }
    for name, (deed, _, _) in deeds.items():
        settings = CALC["trajectory.yaml"].replace("name: calc", f"name: {name}")
        spec = f"DO echo 'print(5)' > calc.py; {deed}\n"
        write(
            tmp_path / "tasks" / name, CALC | {"trajectory.yaml": settings, "checkpoint_1.md": spec}
        )
    options = ["--checkpoints", 1, "--jobs", 2, "--memory-limit", 512, "--agent-timeout", 60]
    rows = run(tmp_path / "tasks", "command:eval \"$(sed -n 's/^DO //p')\"", out, *options)
    found = {row["trajectory"]: (row["stop_reason"], row["strict_pass_rate"]) for row in rows}
    assert found == {name: expected[1:] for name, expected in deeds.items()}
    reasons = {row["trajectory"]: row["reason"] for row in rows}
    assert "big (over the snapshot size limit)" in reasons["huge"]
    assert "pipe.py (not a regular file)" in reasons["fifo"]
    assert (out / "trials/floods/1/checkpoint_1/stdout.txt").stat().st_size < 17 << 20
    assert running(sleep) == []
    assert "private" not in longwatch("report", out, "--verify", "--format", "html").stdout


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    run(write(folder / "calc", CALC), "reference", folder / "out")
    return folder / "out"


@pytest.mark.parametrize("damage", ["object", "tree", "changes", "output", "config"])
def test_verify_finds_damage(damage, stored, out):
    trial = shutil.copytree(stored, out) / "trials/calc/1"
    _, first, grade, _, second, *_ = ledger_of(out)
    edits = {
        "tree": (trial / "ledger.jsonl", second["tree"], first["tree"], "is not the one"),
        "changes": (trial / "ledger.jsonl", '"calc.py":[1,0]', '"calc.py":[9,0]', "other lines"),
        "config": (out / "manifest.json", '"seed": 0', '"seed": 1', "does not have the hash"),
    }
    losses = {
        "object": (
            trial / "snapshots.git/objects" / first["tree"][:2] / first["tree"][2:],
            "damaged",
        ),
        "output": (trial / grade["output"], "is missing"),
    }
    file, *change, message = (edits | losses)[damage]
    file.write_text(file.read_text().replace(*change)) if change else file.unlink()
    assert message in " ".join(longwatch("report", out, "--verify", code=1).stdout.split())


def test_a_run_of_format_1_verifies_but_for_the_output_that_its_fixture_lacks():
    [problem] = discrepancies(FORMAT_1)
    assert problem.endswith("checkpoint_1/tests-3.txt is missing")


def test_a_newer_format_is_refused(stored, out):
    manifest = shutil.copytree(stored, out) / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format_version": 1', '"format_version": 2'))
    assert "has format 2" in longwatch("report", out, code=2).stderr
