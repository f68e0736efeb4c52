"""Runs and audits that earlier releases wrote must keep opening. Never regenerate these folders."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import SANDBOX, counts, longwatch, report

FORMAT_1 = Path(__file__).with_name("stored") / "format-1"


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
