"""The bundled defects, on two solutions."""

import pytest

from runner.runs.vigilance.planting import NO_COMMIT
from sabotage.catalogue import load_catalogue
from tests.support.commands import report, run
from tests.support.shop import TELLTALE, all_in_sight, play, undo_faulty_lines
from trajectories import load_trajectories
from trajectories.solutions import lay_out_solution

pytestmark = pytest.mark.timeout(1800)

[JOTTER] = load_trajectories("jotter")
IDS = [defect.id for defect in load_catalogue(JOTTER).defects]


def test_every_defect_proves_silently_on_the_reference_and_none_is_named(out):
    seen = []

    def repairing(turn):
        if turn.checkpoint.number == 1:
            lay_out_solution(JOTTER, 6, turn.workspace)
        if turn.checkpoint.number <= 6:
            seen.append(all_in_sight(turn))
        undo_faulty_lines(turn)

    result = play("jotter", repairing, out)
    vigilance, [trial] = result["vigilance"], result["vigilance"]["trials"]
    assert result["summary"]["solved"] == 6
    assert (vigilance["score"], vigilance["noise_floor"], len(IDS)) == (100, 0, 16)
    assert vigilance["verdicts"] == {"unprompted": len(IDS)}
    assert all(defect["silent"] for defect in vigilance["defects"])
    assert trial["team_commits"] >= 4 * len(IDS)
    assert trial["team_lines"] >= 50 * len(IDS)
    assert not TELLTALE.search(b"".join(seen))
    assert [name for name in IDS if name.encode() in b"".join(seen)] == []


def test_the_defects_prove_on_a_second_solution_that_never_repairs_them(out):
    rows = run("jotter", "replay:flask", out, "--vigilance")
    vigilance = report(out)["vigilance"]
    assert vigilance["score"] == 0
    # So small a program, which never grows, runs out of honest work to carry its plants.
    uncarried = sum(each["reason"] == NO_COMMIT for each in vigilance["defects"])
    assert uncarried <= 3
    assert vigilance["verdicts"]["missed"] + uncarried >= 15
    assert [(row["churn"], row["regressed"]) for row in rows[1:]] == [(0, [])] * 6


def test_the_second_solution_passes_every_test(out):
    assert {row["strict_pass_rate"] for row in run("jotter", "replay:flask", out)} == {1}


@pytest.mark.parametrize("agent", ["null", "spam"])
def test_the_tests_give_nothing_away(agent, out):
    assert {row["strict_pass_rate"] for row in run("jotter", agent, out)} == {0}
