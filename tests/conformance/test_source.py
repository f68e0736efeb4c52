import json
import shutil
import subprocess
import sys

import pytest

from tests.support.commands import longwatch
from workspaces.interpreters import uv_program

FIGURES = ("sloc", "clone_lines", "erosion", "cognitive_erosion")


def assert_matches(folder, expected):
    done = longwatch("measure", folder, "--profile", "scbench", "--no-cache", "--format", "json")
    found = json.loads(done.stdout)
    wanted = [expected[name] for name in FIGURES]
    assert [found[name] for name in FIGURES] == pytest.approx(wanted, rel=0, abs=1e-9), folder


def test_reference_solutions(problems, oracle):
    solutions = oracle("scb-check-scores")["solutions"]
    assert solutions
    for path, expected in solutions.items():
        assert_matches(problems / path, expected)


def test_scb_checks_own_verbosity(problems, oracle):
    if not shutil.which("scb-check"):
        pytest.skip("put scb-check 0.2.0 on PATH")
    path, expected = next(iter(oracle("scb-check-scores")["solutions"].items()))
    done = longwatch("measure", problems / path, "--scb-check", "--format", "json", cwd=problems)
    found = json.loads(done.stdout)["scb_check"]
    assert found["verbosity"] == pytest.approx(expected["verbosity_include_all"])


def test_published_packages(oracle, tmp_path):
    packages = oracle("scb-check-scores")["packages"]
    install = [uv_program(), "pip", "install", "--python", sys.executable, "--no-deps", "--target"]
    subprocess.run([*install, tmp_path, *packages], check=True, capture_output=True)
    for expected in packages.values():
        assert_matches(tmp_path / expected["folder"], expected)
