"""The commands that the manual shows."""

import subprocess
import sys

import pytest

from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.manual import PAGES, TUTORIAL, VENDOR_TEST, blocks, commands, follow
from tests.support.sandboxes import needs_bubblewrap

pytestmark = [needs_bubblewrap, pytest.mark.timeout(1800)]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p, "sh") and p not in (VENDOR_TEST, TUTORIAL)]
)
def test_each_exits_as_its_page_says(page, tmp_path):
    follow(page, tmp_path)


def test_the_python_agent_is_run_and_compared_with_the_reference(tmp_path):
    [script] = blocks("python.md", "python")
    assert len(list(filter(None, script.splitlines()))) <= 10
    write(tmp_path, {"script.py": script})
    shown = subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True)
    assert shown.startswith("strict_pass_rate ")
    assert f"It prints `{shown.strip()}`" in PAGES["python.md"].read_text("utf-8")
    assert "Not isolated" in longwatch("report", tmp_path / "runs/stub").stdout
