"""A second turn at each checkpoint, and turns that start from the reference's code."""

import json

import pytest

import runner
from tests.support.calc import ADDER
from tests.support.commands import ledger_of, longwatch, report, run
from tests.support.files import write
from tests.support.model_agents import turn_file
from tests.support.model_server import TOKENS, Failure, Reply, solve_calc
from tests.support.sandboxes import SANDBOX


@pytest.fixture
def review(tmp_path):
    return (
        write(tmp_path, {"review.md": "Review {this} {{ and }} refactor:\n{{ spec }}"})
        / "review.md"
    )


class Reviewer:
    """It writes a program that passes one test, and its review trades that for the other."""

    def take_turn(self, turn):
        is_review = turn.prompt.startswith("Review")
        write(turn.workspace, {"calc.py": "x = -1\nprint(x)\n" if is_review else "print(5)\n"})


def test_a_follow_up_has_its_own_snapshot_and_grade_and_the_checkpoint_counts_it(calc, out, review):
    result = runner.run(calc, agent=Reviewer(), out=out, follow_up=review, sandbox=SANDBOX)
    row, test = result.checkpoints[0], "test_checkpoint_1.py::test_{}".format
    turn = row.follow_up
    assert (turn.fixed, turn.broke, row.failed) == (
        [test("negative")],
        [test("add")],
        [test("add")],
    )
    assert (turn.before.sloc, turn.sloc, row.sloc, turn.churn, row.churn) == (1, 2, 2, 3, 2)
    assert turn.before.commit != turn.commit == row.commit
    assert (result.statistics.follow_ups.fixed, result.statistics.follow_ups.broke) == (2, 2)
    prompt = turn_file(out, "follow-up/prompt.md", 2).read_text()
    assert prompt.startswith("Review {this} {{ and }} refactor:\n# Multiply")
    assert "Tests fixed: 2, broken: 2" in " ".join(
        longwatch("report", out, "--verify", "--details").stdout.split()
    )
    longwatch("regrade", out, "--sandbox", SANDBOX)
    assert runner.report(out).checkpoints[0].follow_up == turn
    assert "test_add" not in runner.report(out, share=True).model_dump_json()


def test_an_outage_in_a_follow_up_repeats_only_that_turn(calc, out, review, model, model_options):
    prices = "input=1000,output=0,cache_read=0,cache_write=0"
    options = [*model_options, "--follow-up", review, "--prices", prices, "--keep-conversation"]
    model.script, model.otherwise = [solve_calc, solve_calc], Failure(500)
    first, _ = run(calc, "openai", out, *options, "--retries", 0, code=3)
    assert (first["status"], "endpoint failed" in first["reason"]) == ("not_measured", True)
    longwatch("regrade", out, "--sandbox", SANDBOX, code=3)
    assert "grade" not in [line["kind"] for line in ledger_of(out)]

    model.script, model.otherwise = [Reply("Looks fine.")], solve_calc
    first, _ = run(calc, "openai", out, *options)
    assert (first["requests"], first["tokens"]["input"]) == (3, 3 * TOKENS["input"])
    assert (first["cost"], first["follow_up"]["cost"]) == pytest.approx((0.3, 0.1))
    assert "Looks fine." in json.dumps(model.requests[-1]["body"])
    assert [line["kind"] for line in ledger_of(out)].count("turn") == 2


def test_a_manual_agent_is_handed_its_follow_up_and_its_files(calc, out, review, tmp_path):
    files = write(tmp_path / "files", {"AGENTS.md": "Ours.\n"})
    run(calc, "manual", out, "--follow-up", review, "--workspace-files", files, code=3)
    (files / "AGENTS.md").unlink()
    assert "--unchanged" in longwatch("submit", out, "--sandbox", SANDBOX, code=2).stderr
    write(turn_file(out, "handoff/workspace"), {"calc.py": "print(5)\n"})
    longwatch("submit", out, "--sandbox", SANDBOX)
    handoff = turn_file(out, "follow-up/handoff")
    assert (handoff / "PROMPT.md").read_text().startswith("Review")
    assert (handoff / "workspace/AGENTS.md").read_text() == "Ours.\n"
    write(handoff, {"workspace/calc.py": ADDER})
    longwatch("submit", out, "--sandbox", SANDBOX)
    row = report(out)["checkpoints"][0]
    assert (row["strict_pass_rate"], row["changed_files"]) == (1, ["calc.py"])
    assert row["follow_up"]["before"]["strict_pass_rate"] == 0.5


def test_an_amendment_from_the_reference_sees_none_of_the_agents_earlier_work(calc, out):
    agent = "command:ls -A; git init -q . 2>/dev/null; echo 'x = 1' > mine.py"
    rows = run(calc, agent, out, "--start-from", "reference", "--baselines")
    seen = turn_file(out, "stdout.txt", 2).read_text().split()
    assert seen == ["calc.py", "notes.txt", "operations.py"]
    assert [row["strict_pass_rate"] for row in rows] == [0, 0.5]
    assert (rows[1]["changed_files"], rows[1]["footprint"]["source_lines_added"]) == (
        ["mine.py"],
        1,
    )
    result = report(out)
    assert result["decay"]["verdict"] == "not_measured"
    assert result["statistics"]["metrics"]["strict_pass_rate"]["noise_floor"] == 0.25
    assert "depreciation_rate" not in result["statistics"]["metrics"]
    longwatch("report", out, "--verify", "--details")

    write(calc, {"solutions/checkpoint_1/notes.txt": "done\n"})
    with pytest.raises(runner.RunError, match="reference code that turns of calc start from"):
        runner.run(calc, agent=agent, out=out, start_from="reference", sandbox=SANDBOX)
