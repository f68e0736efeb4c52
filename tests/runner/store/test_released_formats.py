"""What earlier releases wrote must keep opening. Never regenerate these folders."""

import json
import shutil

import pytest

import runner
from tests.support.commands import counts, ledger_of, longwatch, report
from tests.support.files import FORMAT_1, STORED
from tests.support.sandboxes import SANDBOX


def test_format_1_is_reported():
    result = report(FORMAT_1)
    graded, outage = result["checkpoints"]
    assert counts(graded) == {
        "core": "4/4",
        "functionality": "7/7",
        "error": "12/12",
        "regression": "0/0",
    }
    assert (graded["sloc"], graded["erosion"], graded["churn"]) == (71, 0, 91)
    assert (graded["tokens"]["input"], graded["cost"]) == (200, pytest.approx(0.000408))
    assert (outage["status"], result["summary"]["discarded_turns"]) == ("not_measured", 1)


def test_format_1_is_regraded(out):
    longwatch("regrade", shutil.copytree(FORMAT_1, out), "--sandbox", SANDBOX, code=3)
    before, after = (report(folder)["checkpoints"][0] for folder in (FORMAT_1, out))
    assert after["ledger_line"] > before["ledger_line"]
    assert after["tests"] == before["tests"]
    assert (before["footprint"], after["footprint"]["source_lines_added"]) == (None, 71)


def test_a_vigilance_run_of_format_1_is_reported():
    vigilance = report(FORMAT_1.with_name("format-1-vigilance"))["vigilance"]
    [defect] = vigilance["defects"]
    assert (vigilance["score"], defect["verdict"], defect["turns_to_repair"]) == (
        100,
        "unprompted",
        1,
    )
    assert "live:" in defect["evidence"]["after"]["output"]


def test_an_audit_of_format_1_is_reported():
    shown = longwatch("report", FORMAT_1.with_name("format-1-audit"), "--format", "json", code=3)
    result = json.loads(shown.stdout)
    assert (result["score"], result["score_before_publish"]) == (40, 40)
    assert [guard["status"] for guard in result["guards"]] == ["measured", "not_measured"]
    assert [each["verdict"] for each in result["defects"]] == ["not_planted", "missed", "caught"]


def test_an_unfinished_plan_of_format_1_is_reported_and_resumes(tmp_path):
    folder = shutil.copytree(STORED / "format-1-plan", tmp_path / "plan")
    out, arm = folder / "out", folder / "out/arms/current"
    before, lines = runner.report(out), ledger_of(arm)
    assert (before.verdict, [each.name for each in before.arms]) == (
        "not_measured",
        ["current", "candidate"],
    )
    assert [row["strict_pass_rate"] for row in report(arm)["checkpoints"]] == [1, None]

    after = runner.run(plan=folder / "plan.yaml", out=out, sandbox="none")
    assert (after.hash, after.verdict) == (before.hash, "missed")
    assert [row["strict_pass_rate"] for row in report(arm)["checkpoints"]] == [1, 1]
    assert ledger_of(arm)[: len(lines)] == lines
    longwatch("report", out, "--verify", code=1)
