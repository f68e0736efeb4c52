"""The Python API, as a researcher's program calls it."""

import json
import logging
import subprocess
import sys
from dataclasses import asdict
from datetime import date

import pytest

import runner
from tests.support.calc import ADDER
from tests.support.commands import longwatch
from tests.support.files import FORMAT_1, STORED
from tests.support.repositories import Repo, tangle, tidy
from tests.support.sandboxes import SANDBOX


class Adder:
    def __init__(self):
        self.turns = []

    def take_turn(self, turn):
        self.turns.append(turn)
        (turn.workspace / "calc.py").write_text(ADDER)
        return "I wrote an adder."


class Failing:
    """An agent that raises `error`, after it has written its program or before."""

    name = "failing"

    def __init__(self, error, writes):
        self.error, self.writes = error, writes

    def take_turn(self, turn):
        if self.writes:
            (turn.workspace / "calc.py").write_text(ADDER)
        if self.error:
            raise self.error


class Waiting:
    async def take_turn(self, turn):
        return None


@pytest.fixture
def run(calc, out):
    return lambda agent, **options: runner.run(
        calc, agent=agent, sandbox=SANDBOX, **{"out": out} | options
    )


def test_a_python_agent_takes_turns_and_is_not_called_isolated(run, out, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "longwatch"):
        report = run(agent := Adder())
    assert [row.strict_pass_rate for row in report.checkpoints] == [1, 0.5]
    assert [(turn.trajectory, turn.checkpoint) for turn in agent.turns] == [
        ("calc", 1),
        ("calc", 2),
    ]
    assert "prints the product" in agent.turns[1].prompt
    assert "I wrote an adder." in (out / "trials/calc/1/checkpoint_1/transcript.json").read_text()
    assert "calc, checkpoint 2: 2/4 tests pass" in caplog.messages

    assert (report.agent, report.isolated, report.isolation) == ("Adder", False, "none")
    for form in ("table", "md", "html"):
        shown = " ".join(longwatch("report", out, "--format", form).stdout.split())
        assert ("Not isolated" in shown, "in a sandbox" in shown) == (True, False)

    assert (run(agent), len(agent.turns)) == (report, 2)
    run("reference", out=tmp_path / "reference")
    assert runner.compare(out, tmp_path / "reference").differences[0].estimate == -0.25


@pytest.mark.parametrize("error", [KeyError("late"), SystemExit(1)])
def test_a_crash_is_graded_on_what_the_agent_left(run, out, error):
    [row] = run(Failing(error, writes=True), checkpoints=1).checkpoints
    assert (row.status, row.stop_reason, row.strict_pass_rate) == ("graded", "crashed", 1)
    assert "Traceback" in (out / "trials/calc/1/checkpoint_1/stderr.txt").read_text()


@pytest.mark.parametrize(
    ("error", "writes"), [(KeyError("no key"), False), (runner.AgentUnavailable("no key"), True)]
)
def test_an_agent_that_never_began_or_is_unavailable_is_not_measured(run, error, writes):
    [row] = run(Failing(error, writes), checkpoints=1).checkpoints
    assert (row.status, row.strict_pass_rate, "no key" in row.reason) == (
        "not_measured",
        None,
        True,
    )
    [row] = run(Failing(None, writes=False), checkpoints=1).checkpoints
    assert (row.status, row.changed_files) == ("graded", [])


def test_another_class_of_the_same_name_does_not_get_the_old_results(run):
    class Edited:
        name = "failing"

        def take_turn(self, turn):
            return None

    run(Failing(KeyError(), writes=False), checkpoints=1)
    with pytest.raises(runner.RunError, match="this is another run"):
        run(Edited(), checkpoints=1)


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        ("null", {"trails": 2}, "trails: there is no such option here. Did you mean 'trials'"),
        ("null", {"trials": 0}, "trials: Input should be greater than 0"),
        ("null", {"plants": 2}, "need --vigilance"),
        ("null", {"allow": "a:b"}, "allow: write 'a:b' as HOST or HOST:PORT"),
        ("null", {"tools": ["absent"]}, "tools: there is no absent"),
        ("null", {"dry_run": True}, "only a plan has a dry run"),
        ("null", {"prompt": "absent.jinja"}, "absent.jinja"),
        (Adder, {}, "an instance of a class"),
        (None, {}, "None is no agent"),
        (Waiting(), {}, "Make it a plain method"),
        (Adder(), {"agent_timeout": 5}, "cannot stop a Python agent"),
    ],
)
def test_bad_input_is_a_run_error_and_writes_nothing(run, out, agent, options, message):
    with pytest.raises(runner.RunError, match=message):
        run(agent, **options)
    assert not out.exists()


@pytest.mark.parametrize(
    "folder", [FORMAT_1, STORED / "format-1-audit", STORED / "format-1-plan/out"]
)
def test_a_reports_attributes_are_the_commands_json(folder):
    shown = json.loads(longwatch("report", folder, "--format", "json", code=3).stdout)
    assert runner.report(str(folder)).model_dump(mode="json") == shown


def test_a_history_is_the_commands(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit({"a.py": tidy(20)})
    repo.commit({"b.py": tangle("t", 12), "c.py": tangle("u", 12)}, days=30)
    history = runner.history(str(repo.path), exclude="c.py", split_at=date(2020, 1, 1))
    options = ["--exclude", "c.py", "--split-at", "2020-01-01", "--format", "json"]
    shown = json.loads(longwatch("history", repo.path, *options).stdout)
    assert json.loads(json.dumps(asdict(history))) == shown
    assert [spot.function for spot in history.hotspots] == ["t"]
    for mistake in ({"sample": "week"}, {"split_at": "2020-01-01"}, {"range": "absent"}):
        with pytest.raises(runner.RunError):
            runner.history(repo.path, **mistake)


def test_importing_the_package_loads_no_heavy_library():
    program = "import sys, runner.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"pydantic", "pandas", "numpy", "rich", "git", "libcst"} & set(loaded) == set()
