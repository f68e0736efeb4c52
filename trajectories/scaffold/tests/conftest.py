import subprocess

import pytest


@pytest.fixture
def wordcount(entrypoint_argv, tmp_path):
    """Run a command on a file with this text. Without a text, there is no such file."""

    def run(command, text=None):
        if text is not None:
            (tmp_path / "words.txt").write_text(text, encoding="utf-8")
        argv = [*entrypoint_argv, command, "words.txt"]
        return subprocess.run(argv, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return run
