"""The commands that the manual shows."""

import json

import pytest

from tests.support.commands import longwatch
from tests.support.manual import PAGES, commands, follow
from tests.support.sandboxes import needs_bubblewrap

pytestmark = [needs_bubblewrap, pytest.mark.timeout(1800)]
VENDOR_TEST = "vendor-test.md"


def test_the_example_plan_separates_its_arms_and_exits_1(tmp_path):
    follow(VENDOR_TEST, tmp_path)
    out = tmp_path / "runs/plan"
    result = json.loads(longwatch("report", out, "--format=json", code=1).stdout)
    assert [bar["verdict"] for bar in result["bars"]] == ["passed", "missed", "missed"]
    for other, verdict in (("null", "a_better"), ("reference", "not_separable")):
        runs = out / "arms/current", out / "baselines" / other
        assert json.loads(longwatch("compare", *runs, "--format=json").stdout)["verdict"] == verdict


@pytest.mark.parametrize("page", [p for p in PAGES if commands(p, "sh") and p != VENDOR_TEST])
def test_each_exits_as_its_page_says(page, tmp_path):
    follow(page, tmp_path)
