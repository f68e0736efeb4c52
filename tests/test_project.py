"""Checks of this repository itself, for what its linters and other tests would let through."""

import re
import subprocess
import sys

import pytest

from tests.support.files import ROOT

SCRIPTS = r"Makefile|\.(ci|githooks|github)/.*|.*\.sh"
TESTS = r"tests/.*\.py"
FORBIDDEN = {
    "a credential": (r".*", r"\b(gh[pousr]_\w{36}|AKIA\w{16}|sk-[\w-]{32})|BEGIN \w* ?PRIVATE KEY"),
    "a check that cannot fail": (SCRIPTS, r"\|\| *(true|:)|continue-on-error"),
    "a skipped hook": (SCRIPTS, r"--no-verify"),
    "a test that never runs": (TESTS, r"(?m)^\s*@(pytest\.mark\.(skip|xfail)|unittest\.skip)\b"),
    "an assertion that anything passes": (TESTS, r"(?m)^\s*assert .* is not None(,.*)?$"),
}


@pytest.fixture(scope="module")
def files():
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True)
    if listed.returncode:
        pytest.skip("this is no git checkout")
    paths = [name for name in listed.stdout.split("\0") if (ROOT / name).is_file()]
    return {name: (ROOT / name).read_text("utf-8", "replace") for name in paths}


@pytest.mark.parametrize("what", FORBIDDEN)
def test_no_file_holds(files, what):
    where, pattern = FORBIDDEN[what]
    searched = [name for name in files if re.fullmatch(where, name)]
    assert searched
    assert [name for name in searched if re.search(pattern, files[name])] == []


def test_the_linter_still_objects():
    ruff = [sys.executable, "-m", "ruff", "check", "--no-cache", "--stdin-filename=runner/a.py"]
    sample = "import subprocess\n\nsubprocess.run(undefined, shell=True)\n"
    shown = subprocess.run(ruff, cwd=ROOT, input=sample, capture_output=True, text=True).stdout
    assert {"F821", "S602"} <= set(re.findall(r"\w+", shown))
