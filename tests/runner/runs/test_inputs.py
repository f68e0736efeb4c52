"""Files that change while a run goes on, or between its sittings."""

import os

import pytest

import runner
from tests.support.calc import ADDER
from tests.support.files import write
from tests.support.sandboxes import SANDBOX


class Meddler:
    """An agent during whose first turn someone changes files on the machine."""

    name = "meddler"

    def __init__(self, meddle):
        self.meddle, self.turns = meddle, 0

    def take_turn(self, turn):
        (turn.workspace / "calc.py").write_text(ADDER)
        self.turns += 1
        if self.turns == 1:
            self.meddle()


@pytest.fixture
def go(calc, out, tmp_path):
    tool = write(tmp_path / "tool", {"AGENTS.md": "Be careful."})
    return lambda agent: runner.run(calc, agent=agent, out=out, tools=tool, sandbox=SANDBOX)


@pytest.mark.parametrize("name", ["calc/tests/test_checkpoint_1.py", "tool/AGENTS.md", "tool/new"])
def test_a_changed_input_stops_the_run_by_name_until_it_is_restored(go, tmp_path, name):
    file = tmp_path / name
    before = file.read_bytes() if file.exists() else b""
    agent = Meddler(lambda: file.write_text("def test_add(): pass"))
    rows = go(agent).checkpoints
    assert ([row.status for row in rows], agent.turns) == (["not_measured"] * 2, 1)
    assert f"{file} changed during the run" in rows[0].reason
    with pytest.raises(runner.RunError, match=r"changed since"):
        go(agent)
    file.write_bytes(before)
    assert ([row.strict_pass_rate for row in go(agent).checkpoints], agent.turns) == ([1, 0.5], 2)


def test_a_touch_a_flag_a_cache_or_a_note_changes_nothing(go, tmp_path):
    def meddle():
        os.utime(tmp_path / "calc/tests/conftest.py", (0, 0))
        write(tmp_path, {"tool/lock": "", "calc/tests/__pycache__/a.pyc": "x", "calc/NOTES": "x"})

    assert go(Meddler(meddle)).complete


def test_a_file_that_the_tests_link_to_is_an_input_too(go, calc, tmp_path):
    helper = write(tmp_path, {"helper.py": "LIMIT = 1\n"}) / "helper.py"
    (calc / "tests/helper.py").symlink_to(helper)
    first, _ = go(Meddler(lambda: helper.write_text("LIMIT = 100\n"))).checkpoints
    assert "helper.py changed during the run" in first.reason
