"""Whatever makes grading quicker must leave each count as it was."""

import os
import shutil

import pytest

from tests.support.calc import CALC
from tests.support.commands import counts, ledger_of, longwatch, report, run
from tests.support.files import write
from tests.support.sandboxes import needs_bubblewrap

needs_two_cores = pytest.mark.skipif(os.cpu_count() < 2, reason="this takes two cores")
CHAINED = """
    import os
    import socket
    import time
    from pathlib import Path

    import pytest

    SEEN = []

    @pytest.mark.parametrize("n", range(4))
    def test_fixed_port(n):
        with socket.create_server(("127.0.0.1", 8000)):
            time.sleep(0.1)
        assert n != 3

    {mark}
    def test_a_writes():
        SEEN.append(1)

    {mark}
    def test_b_reads():
        assert SEEN
"""


def sessions(out):
    """How many times pytest ran for the first grading."""
    [grade, *_] = [line for line in ledger_of(out) if line["kind"] == "grade"]
    return (out / "trials/calc/1" / grade["output"]).read_text().count("[100%]")


@needs_bubblewrap
@needs_two_cores
@pytest.mark.parametrize(
    ("setting", "mark", "expected"),
    [("", "", 1), ("    tests_run: in_parallel\n", "@pytest.mark.serial", 3)],
)
def test_tests_are_shared_out_only_where_that_is_said_to_be_safe(
    calc, out, setting, mark, expected
):
    files = {"tests/test_checkpoint_1.py": CHAINED.format(mark=mark)}
    write(calc, files | {"trajectory.yaml": CALC["trajectory.yaml"] + setting})
    [row] = run(calc, "null", out, "--checkpoints", 1, "--jobs", 2)
    assert row["failed"] == ["test_checkpoint_1.py::test_fixed_port[3]"]
    assert (counts(row)["core"], sessions(out)) == ("5/6", expected)


@needs_bubblewrap
def test_check_finds_tests_that_are_wrongly_said_to_be_independent(calc):
    files = {"tests/test_checkpoint_1.py": CHAINED.format(mark="")}
    write(
        calc, files | {"trajectory.yaml": CALC["trajectory.yaml"] + "    tests_run: in_parallel\n"}
    )
    shown = longwatch("check", calc, "--checkpoints", 1, code=1).stdout
    assert "differ between two gradings" in " ".join(shown.split())


@needs_bubblewrap
@needs_two_cores
@pytest.mark.parametrize(("setting", "third"), [("tests_run: in_order", "turn"), ("", "grade")])
def test_the_next_turn_goes_on_during_a_grading_only_where_that_is_said_to_be_safe(
    calc, out, setting, third
):
    settings = CALC["trajectory.yaml"].replace("removes: [notes.txt]", "include_prior_tests: false")
    test = "import time\n\ndef test_waiting():\n    time.sleep({})\n"
    tests = {f"tests/test_checkpoint_{n}.py": test.format(wait) for n, wait in ((1, 3), (2, 0))}
    write(calc, tests | {"trajectory.yaml": f"{settings}    {setting}\n"})
    rows = run(calc, "command:true", out)
    assert [line["kind"] for line in ledger_of(out)][:3] == ["start", "turn", third]
    assert [row["strict_pass_rate"] for row in rows] == [1, 1]


def test_an_identical_grading_is_reused_and_marked_but_never_by_a_regrading(calc, out):
    run(calc, "reference", out, "--baselines", "--checkpoints", 1)
    [own], [reused] = (report(each)["checkpoints"] for each in (out, out / "baselines/reference"))
    assert (own["reused_from"], reused["reused_from"]) == (None, "out/trials/calc/1/checkpoint_1")
    assert reused["tests"] == own["tests"]
    assert report(out / "baselines/null")["checkpoints"][0]["reused_from"] is None
    longwatch("regrade", out / "baselines/reference")
    assert report(out / "baselines/reference")["checkpoints"][0]["reused_from"] is None


def test_a_changed_test_of_the_same_size_and_time_is_not_taken_from_the_cache(calc, out):
    file = calc / "tests/test_checkpoint_1.py"
    assert run(calc, "reference", out, "--checkpoints", 1)[0]["failed"] == []
    status = file.stat()
    file.write_text(file.read_text().replace('"5"', '"6"'))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    shutil.rmtree(out)
    assert len(run(calc, "reference", out, "--checkpoints", 1)[0]["failed"]) == 1


def test_no_more_turns_than_allowed_ask_one_endpoint_at_a_time(calc, out, model_options, tmp_path):
    agent = f"command:mkdir {tmp_path}/turn && sleep 0.3 && rmdir {tmp_path}/turn"
    options = ["--sandbox", "none", "--api", "openai", *model_options, "--checkpoints", 1]
    rows = run(calc, agent, out, *options, "--trials", 3, "--jobs", 3, "--per-endpoint", 1)
    assert {row["stop_reason"] for row in rows} == {"finished"}
