"""The bundled trajectories under their own audit."""

import json

import pytest

from tests.support.commands import longwatch, run
from tests.support.sandboxes import SANDBOX
from trajectories.loading import SUITES, bundled_names

pytestmark = pytest.mark.timeout(1800)


@pytest.mark.parametrize("name", SUITES["vendor-test"])
def test_check_passes(name):
    done = longwatch("check", name, "--sandbox", SANDBOX, "--jobs", 1, "--format", "json")
    [checked] = json.loads(done.stdout)["trajectories"]
    assert {step["noise_floor"] for step in checked["checkpoints"]} == {0}


@pytest.mark.parametrize("name", bundled_names())
def test_spam_earns_nothing(name, out):
    [row] = run(name, "spam", out, "--checkpoints", 1)
    assert (row["status"], row["strict_pass_rate"]) == ("graded", 0)
    # Where the tests start a server, spam is none.
    assert row["reason"] is None or "the server did not start" in row["reason"]
