import json

import pytest
import yaml

import runner
from tests.support.calc import ADDER, CALC
from tests.support.commands import counts, longwatch, report
from tests.support.files import contents, write
from tests.support.sandboxes import SANDBOX

URL, HOME = "https://gateway.internal.example/v1", "/home/someone/bench/agent.yaml"
CONFIG = {
    "agent": {"type": "claude_code", "version": "2.0", "base_url": URL},
    "agent_config_path": HOME,
    "model": {"name": "m"},
    "problems": ["calc", "never_begun"],
}
PROBLEM = {"version": 1, "checkpoints": {f"checkpoint_{n}": {"order": n} for n in (1, 2)}}


def checkpoint(error=None, **evaluation):
    tests = {"checkpoint_1-Core": {"passed": ["test_add"], "failed": ["test_b"], "skipped": []}}
    usage = {"cost": 0.5, "net_tokens": {"input": 10, "output": 2}}
    result = {"type": "result", "subtype": "success", "is_error": bool(error), "result": error}
    said = {"type": "assistant", "message": {"content": [{"type": "text", "text": f"See {URL}"}]}}
    totals = {"total_counts": {"Core": 2}, "pass_counts": {"Core": 1}}
    return {
        "snapshot/calc.py": ADDER,
        "prompt.txt": f"Add. {HOME}",
        "agent/stdout.jsonl": f"{json.dumps(said)}\n{json.dumps(result)}\n",
        "inference_result.json": json.dumps({"had_error": bool(error), "usage": usage}),
        "evaluation.json": json.dumps({"tests": tests, **totals, **evaluation}),
    }


def imported(tmp_path, *checkpoints, code, name="out", config=CONFIG):
    source = tmp_path / f"source-{name}"
    write(source, {"config.yaml": yaml.dump(config), "calc/problem.yaml": yaml.dump(PROBLEM)})
    for number, files in enumerate(checkpoints, 1):
        write(source / f"calc/checkpoint_{number}", files)
    longwatch("import", source, "--out", tmp_path / name, code=code)
    return report(tmp_path / name)


def test_a_run_is_reported_compared_and_regraded_and_nothing_private_is_copied(tmp_path, out):
    result = imported(tmp_path, checkpoint(), checkpoint(), code=0)
    row = result["checkpoints"][0]
    assert (counts(row)["core"], row["cost"], row["sloc"]) == ("1/2", 0.5, 2)
    assert result["sources"] == {"tests": "imported", "code": "measured here", "usage": "imported"}
    assert result["imported"]["settings"]["thinking"] == "not stated"
    assert "never_begun" in result["warnings"][0]
    everything = b"".join(contents(out).values())
    assert (b"gateway" in everything, b"someone" in everything) == (False, False)
    assert b"See [removed]" in everything

    imported(tmp_path, checkpoint(), checkpoint(), code=0, name="twin")
    assert "do not separate" in longwatch("compare", out, tmp_path / "twin").stdout
    assert "with --trajectory" in longwatch("regrade", out, code=2).stderr
    longwatch("regrade", out, "--trajectory", write(tmp_path / "calc", CALC), "--sandbox", SANDBOX)
    regraded = report(out)
    assert counts(regraded["checkpoints"][0])["core"] == "1/1"
    assert regraded["sources"]["tests"] == "measured here"
    assert "instruments" in longwatch("compare", out, tmp_path / "twin", code=2).stderr


@pytest.mark.parametrize(
    ("first", "statuses", "reason"),
    [
        (checkpoint("API Error: 403 balance of account 7"), "--", "failed: API Error: 403"),
        (checkpoint("API Error: Connection error."), "--", "failed: API Error: Connection error"),
        (checkpoint("API Error: 400 maximum context length"), "gn", "outgrew the model's context"),
        (checkpoint(infrastructure_failure=True, pytest_exit_code=126), "--", "(exit code 126)"),
        (checkpoint(total_counts={"Core": 3}), "--", "does not list the tests that it counts"),
        ({"prompt.txt": "Add."}, "--", "stopped during this turn"),
        (checkpoint() | {"evaluation.json": '{"tests'}, "--", "did not grade this checkpoint"),
    ],
)
def test_each_ending_gets_a_true_status(tmp_path, first, statuses, reason):
    names = {"g": "graded", "n": "not_reached", "-": "not_measured"}
    rows = imported(tmp_path, first, code=3 if "-" in statuses else 0)["checkpoints"]
    assert [row["status"] for row in rows] == [names[letter] for letter in statuses]
    assert rows[0]["reason"].endswith(reason)
    assert "resume" not in rows[1]["reason"]


def test_other_folders_are_refused_and_nothing_is_overwritten(tmp_path, out, calc):
    assert (
        "no folder here has a problem.yaml"
        in longwatch("import", calc, "--out", out, code=2).stderr
    )
    imported(tmp_path, checkpoint(), checkpoint(), code=0)
    assert "several runs" in longwatch("import", tmp_path, "--out", out, code=2).stderr
    before = contents(out)
    longwatch("import", tmp_path / "source-out", "--out", out, code=2)
    assert contents(out) == before


def with_review(cost):
    result = {"type": "result", "subtype": "success", "duration_ms": 4000, "total_cost_usd": cost}
    log = json.dumps(result | {"usage": {"input_tokens": 100, "output_tokens": 20}})
    review = checkpoint() | {"agent/stdout.jsonl": log, "snapshot/calc.py": f"{ADDER}x = 1\n"}
    return checkpoint() | {f"after_skill/{name}": text for name, text in review.items()}


def test_a_review_turn_is_in_its_checkpoints_cost_and_in_a_comparison(tmp_path, out):
    config = CONFIG | {"post_checkpoint_skill": {"prompt": "Review.", "run_on": "all"}}
    result = imported(tmp_path, with_review(2), with_review(3), code=0, config=config)
    first, second = result["checkpoints"]
    assert (first["cost"], first["tokens"]["input"], result["summary"]["cost"]) == (2.5, 110, 6)
    expected = {"cost": 2, "agent_seconds": 4, "churn": 1, "strict_pass_rate": 0.5, "sloc": 3}
    assert expected.items() <= first["follow_up"].items()
    assert (first["sloc"], second["lines_removed"]) == (2, 1)
    longwatch("report", out, "--verify")

    imported(tmp_path, checkpoint(), checkpoint(), code=0, name="plain")
    comparison = runner.compare(out, tmp_path / "plain", primary="billed_cost", under_test="prompt")
    assert comparison.differences[0].estimate == 5
    assert any(each.startswith("out: A second turn") for each in comparison.warnings)


@pytest.mark.parametrize(("when", "costs"), [("all", [None, 2.5]), ("last", [0.5, 2.5])])
def test_a_review_turn_that_left_no_log_is_not_free(tmp_path, when, costs):
    config = CONFIG | {"post_checkpoint_skill": {"prompt": "Review.", "run_on": when}}
    rows = imported(tmp_path, checkpoint(), with_review(2), code=0, config=config)["checkpoints"]
    assert [row["cost"] for row in rows] == costs


def test_a_failing_test_keeps_its_message(tmp_path, out):
    call = {"outcome": "failed", "crash": {"message": f"assert 1 == 2 at {URL}"}}
    test = {"nodeid": ".evaluation_tests/test_checkpoint_1.py::test_b", "call": call}
    imported(
        tmp_path, checkpoint() | {"evaluation/report.json": json.dumps({"tests": [test]})}, code=3
    )
    assert list(runner.read_tables(out)["tests"]["message"]) == ["", "assert 1 == 2 at [removed]"]
