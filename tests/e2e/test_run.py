"""Whole runs, through the command."""

import shutil
import subprocess

import pytest

from tests.support.calc import ADDER, CALC
from tests.support.commands import counts, ledger_of, longwatch, report, run, run_arguments
from tests.support.files import contents, write
from tests.support.processes import running, unique_sleep
from tests.support.sandboxes import SANDBOX, needs_bubblewrap


def test_reference_run(tmp_path):
    calc, out = write(tmp_path / "mon calcul é", CALC), tmp_path / "résultats du jour"
    write(calc, {"starter/given.py": "GIVEN = 1\n"})
    rows = run(calc, "reference", out, "--trials", 2, "--jobs", 2)
    assert [(row["trial"], row["checkpoint"], row["status"]) for row in rows] == [
        (trial, checkpoint, "graded") for trial in (1, 2) for checkpoint in (1, 2)
    ]
    assert counts(rows[1]) == {
        "core": "1/1",
        "functionality": "0/0",
        "error": "1/1",
        "regression": "2/2",
    }
    assert [(row["sloc"], row["lines_added"]) for row in rows[:2]] == [(4, 4), (8, 5)]
    trial = out / "trials/calc/1"
    log = subprocess.check_output(
        ["git", "-C", trial / "snapshots.git", "log", "--format=%H %s"], text=True
    )
    assert log.splitlines()[:2] == [
        f"{row['commit']} Checkpoint {row['checkpoint']}" for row in rows[1::-1]
    ]
    assert ledger_of(out)[rows[1]["ledger_line"] - 1]["kind"] == "grade"
    assert ledger_of(out)[0]["seed"] != ledger_of(out, trial=2)[0]["seed"]
    assert "prints the product" in (trial / "checkpoint_2/prompt.md").read_text()


def test_scbench_problem_with_assets(tmp_path, out):
    conftest = """
        def pytest_addoption(parser):
            parser.addoption("--entrypoint", required=True)
            parser.addoption("--checkpoint", required=True)
    """
    test = """
        import pathlib, shlex, subprocess

        def test_reads_the_asset(pytestconfig):
            table = pathlib.Path(__file__).parent / "assets/tables/t.txt"
            argv = [*shlex.split(pytestconfig.getoption("--entrypoint")), table]
            assert subprocess.check_output(argv) == b"42\\n"
            assert not pathlib.Path("data").exists()
    """
    config = """
        {name: sums, entry_file: main, timeout: 20, static_assets: {tables: {path: data}},
         checkpoints: {checkpoint_1: {order: 1}}}
    """
    files = {"config.yaml": config, "checkpoint_1.md": "Print it.", "data/t.txt": "42"}
    files |= {"tests/conftest.py": conftest, "tests/test_checkpoint_1.py": test}
    agent = (
        "command:test -f data/t.txt && echo 'import sys; print(open(sys.argv[1]).read())' > main.py"
    )
    [row] = run(write(tmp_path / "sums", files), agent, out)
    assert row["strict_pass_rate"] == 1


@needs_bubblewrap
def test_a_command_agent_reads_no_secret_and_leaves_no_process(calc, out, tmp_path):
    sleep = unique_sleep()
    write(tmp_path, {"control.txt": "visible-control"})
    places = (
        f"{calc}/tests/* {calc}/solutions/*/* {out}/manifest.json {out}/trials/*/*/ledger.jsonl"
    )
    line = (
        f"cat {places} ../ledger.jsonl {tmp_path}/control.txt /proc/[0-9]*/environ; env; "
        f"(setsid {sleep} &); sleep 0.2"
    )
    # The tool holds the trajectory and the run, as /usr does in many a container.
    run(calc, f"command:{line}", out, "--tool", tmp_path, env={"CALLERS_KEY": "s3cret"})
    seen = (out / "trials/calc/1/checkpoint_2/stdout.txt").read_text()
    assert "visible-control" in seen
    for secret in ("def test_add", "math.prod", '"kind"', "config_hash", "s3cret"):
        assert secret not in seen
    assert running(sleep) == []


def test_a_crashed_or_slow_agent_is_graded_on_what_it_left(calc, out):
    line = "[ -e calc.py ] && sleep 60; echo 'print(5)' > calc.py; echo boom >&2; exit 4"
    first, second = run(calc, f"command:{line}", out, "--agent-timeout", 2)
    assert (first["status"], first["strict_pass_rate"]) == ("graded", 0.5)
    assert first["reason"] == "the agent exited with code 4: boom"
    assert (second["status"], second["stop_reason"]) == ("graded", "time_limit")


def test_a_missing_agent_is_not_measured_and_the_run_resumes(calc, out, tmp_path):
    tool = write(tmp_path / "tool", {"README": ""})
    rows = run(calc, "command:my-agent", out, "--tool", tool, code=3)
    assert [(row["status"], row["strict_pass_rate"]) for row in rows] == [
        ("not_measured", None)
    ] * 2
    assert "never got started" in rows[0]["reason"]
    assert "Nothing was measured" in longwatch("report", out, code=3).stdout
    write(tool, {"my-agent": "#!/bin/sh\necho 'print(5)' > calc.py"})
    (tool / "my-agent").chmod(0o755)
    assert run(calc, "command:my-agent", out, "--tool", tool)[0]["strict_pass_rate"] == 0.5


def test_an_index_outage_is_not_measured_and_repeats_no_turn(calc, out, broken_index):
    run(calc, "null", out.with_name("warm"), "--checkpoints", 1)
    agent = "command:echo six==1.16.0 > requirements.txt; echo 'import six; print(5)' > calc.py"
    rows = run(calc, agent, out, code=3, env=broken_index)
    assert [row["tests"]["core"] for row in rows] == [{"passed": None, "total": None}] * 2
    assert rows[0]["reason"].startswith("the package index failed")
    assert report(out)["summary"]["strict_pass_rate"] is None
    assert not any(b"hunter2" in content for content in contents(out).values())
    assert run(calc, agent, out)[0]["strict_pass_rate"] == 0.5
    assert [line["kind"] for line in ledger_of(out)].count("turn") == 2


def test_a_workspace_that_cannot_be_kept_ends_the_trial(calc, out):
    first, second = run(calc, f"command:mkdir -p {'a/' * 70}", out)
    assert (first["status"], first["stop_reason"]) == ("graded", "workspace_limit")
    assert (second["status"], second["strict_pass_rate"]) == ("not_reached", 0)


def test_regrading_appends_and_follows_moved_folders(calc, out, tmp_path):
    recording = write(tmp_path / "recording", {"checkpoint_1/calc.py": ADDER})
    assert run(calc, f"replay:{recording}", out)[1]["strict_pass_rate"] == 0.5
    before = ledger_of(out)
    out, calc = out.rename(tmp_path / "moved"), calc.rename(tmp_path / "mended")
    assert "--trajectory" in longwatch("regrade", out, "--sandbox", SANDBOX, code=2).stderr
    write(
        calc,
        {"tests/test_checkpoint_2.py": "def test_twos(calc): assert calc('mul', '2', '2') == '4'"},
    )
    longwatch("regrade", out, "--trajectory", calc, "--sandbox", SANDBOX)
    result = report(out)
    assert result["checkpoints"][1]["strict_pass_rate"] == 1
    assert "was regraded after" in " ".join(result["warnings"])
    assert ledger_of(out)[: len(before)] == before


def test_an_absent_python_is_warned_of_and_recorded(calc, out):
    write(calc, {"trajectory.yaml": CALC["trajectory.yaml"].replace("name: calc", "python: 3.99")})
    done = longwatch(*run_arguments(calc, "null", out, "--checkpoints", 1))
    assert "asks for Python 3.99" in done.stderr
    assert "asks for Python 3.99" in report(out)["warnings"][0]


class TestWithoutBubblewrap:
    @pytest.fixture
    def env(self, tmp_path):
        (tmp_path / "bin").mkdir()
        for name in ("git", "sh", "true"):
            (tmp_path / "bin" / name).symlink_to(shutil.which(name))
        return {"PATH": str(tmp_path / "bin")}

    def test_bundled_code_runs_with_a_warning(self, env, out):
        options = ["--agent", "replay:bolted-on", "--checkpoints", 1, "--out", out]
        assert "No sandbox" in longwatch("run", "tally", *options, env=env).stderr
        result = report(out)
        assert (result["isolation"], result["summary"]["solved"]) == ("none", 1)

    def test_other_code_needs_consent(self, env, calc, out):
        for trajectory, agent in [
            (calc, "null"),
            ("tally", "command:true"),
            ("tally", f"replay:{calc}"),
        ]:
            done = longwatch("run", trajectory, "--agent", agent, "--out", out, env=env, code=2)
            assert "--sandbox none" in done.stderr
        assert not out.exists()

    def test_doctor_says_what_to_install(self, env):
        rows = " ".join(longwatch("doctor", env=env).stdout.split())
        assert "missing sandbox" in rows
        assert "missing git" in " ".join(
            longwatch("doctor", env={"PATH": ""}, code=3).stdout.split()
        )


def test_a_failed_download_is_graded_and_pointed_out(calc, tmp_path):
    tests = """
        def test_builds(): raise OSError("[6] Could not resolve host: crates.invalid")
        def test_adds(): assert 1 + 1 == 3
        def test_passes(): pass
    """
    write(calc, {"tests/test_checkpoint_1.py": tests})
    [row] = run(calc, "reference", tmp_path / "out", "--checkpoints", 1)
    assert (row["status"], row["strict_pass_rate"]) == ("graded", 1 / 3)
    [warning] = [each for each in report(tmp_path / "out")["warnings"] if "no network" in each]
    assert warning.startswith("1 of calc's tests, such as test_checkpoint_1.py::test_builds,")
