"""Tests against other makers' programs. `make test-real` installs those into .real/."""

import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def programs():
    if not os.environ.get("REAL_PROGRAMS"):
        pytest.skip("run these with `make test-real`")
    return Path(os.environ["REAL_PROGRAMS"])


@pytest.fixture
def validate_atif(programs):
    def validate(path):
        python = programs / "harbor/bin/python"
        argv = [python, "-m", "harbor.utils.trajectory_validator", path]
        return subprocess.run(argv, capture_output=True, text=True, env={}, cwd=path.parent)

    return validate
