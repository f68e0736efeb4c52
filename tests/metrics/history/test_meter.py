"""Measuring one snapshot after another gives what measuring each folder afresh does."""

import random

import pytest

from metrics import measure
from metrics.history.meter import SnapshotMeter
from metrics.history.repository import Repository
from tests.support.files import write
from tests.support.repositories import tangle, tidy
from workspaces.git.snapshots import Snapshots

PATHS = (
    *("a.py", "a/b.py", "a/__init__.py", "b.py", "src/b.py", "src/a/b.py", "__init__.py", "tool"),
    *("tests/test_a.py", "build/c.py", "lib/d.py", "lib/x.dist-info/RECORD", "e.min.js"),
)
TEXTS = (
    *(tidy(3), tangle(), "\n\n" + tangle(), tangle() * 2, tangle("other", 12), "def (:\n"),
    *("import tests.test_a\n", "#!/usr/bin/python\n" + tangle(), "go(a == True)\n"),
)


@pytest.mark.parametrize("seed", range(3))
def test_figures_and_findings_are_those_of_a_full_measurement(tmp_path, seed):
    chance = random.Random(seed)  # noqa: S311 - it keeps no secret
    snapshots = Snapshots(tmp_path / "snapshots.git")
    meter, workspace = SnapshotMeter(Repository.bare(snapshots.folder)), tmp_path / "workspace"
    for _ in range(30):
        write(workspace, {path: chance.choice(TEXTS) for path in chance.sample(PATHS, 2)})
        (workspace / chance.choice(PATHS)).unlink(missing_ok=True)
        tree = snapshots.take(workspace, parent=None, message="").tree
        assert meter.strict(tree) == measure(workspace, workspace=True)
        assert meter.scbench(tree) == measure(workspace, profile="scbench")
