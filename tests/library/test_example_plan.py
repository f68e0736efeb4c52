"""The plan in the manual, which runs the whole vendor-test suite."""

import json

import pytest

from tests.support.commands import longwatch
from tests.support.manual import VENDOR_TEST, follow
from tests.support.sandboxes import needs_bubblewrap

pytestmark = [needs_bubblewrap, pytest.mark.timeout(1800)]


def test_the_example_plan_separates_its_arms_and_exits_1(tmp_path):
    follow(VENDOR_TEST, tmp_path)
    out = tmp_path / "runs/plan"
    result = json.loads(longwatch("report", out, "--format=json", code=1).stdout)
    assert [bar["verdict"] for bar in result["bars"]] == ["passed", "missed", "missed"]
    for other, verdict in (("null", "a_better"), ("reference", "not_separable")):
        runs = out / "arms/current", out / "baselines" / other
        assert json.loads(longwatch("compare", *runs, "--format=json").stdout)["verdict"] == verdict
