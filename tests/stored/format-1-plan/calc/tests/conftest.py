
import subprocess

import pytest


@pytest.fixture
def calc(entrypoint_argv, tmp_path):
    def run(*words):
        argv = [*entrypoint_argv, *words]
        return subprocess.run(argv, capture_output=True, text=True, cwd=tmp_path).stdout.strip()

    return run
