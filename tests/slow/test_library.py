"""The bundled trajectories under their own audit, and the example plan on them."""

import json
from pathlib import Path

import pytest

from tests.support import SANDBOX, longwatch
from trajectories.loading import SUITES

pytestmark = pytest.mark.timeout(1800)


@pytest.mark.parametrize("name", SUITES["vendor-test"])
def test_check_passes(name):
    done = longwatch("check", name, "--sandbox", SANDBOX, "--jobs", 1, "--format", "json")
    [audited] = json.loads(done.stdout)["trajectories"]
    assert {step["noise_floor"] for step in audited["checkpoints"]} == {0}


def test_the_example_plan_separates_its_arms_and_exits_1(out):
    plan = Path(__file__).parents[2] / "docs/examples/plan.yaml"
    words = ["run", "--plan", plan, "--out", out, "--sandbox", SANDBOX, "--format", "json"]
    result = json.loads(longwatch(*words, code=1).stdout)
    assert [bar["verdict"] for bar in result["bars"]] == ["passed", "missed", "missed"]
    for other, verdict in (("null", "a_better"), ("reference", "not_separable")):
        done = longwatch(
            "compare", out / "arms/current", out / "baselines" / other, "--format=json"
        )
        assert json.loads(done.stdout)["verdict"] == verdict
