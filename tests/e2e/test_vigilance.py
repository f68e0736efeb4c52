"""Scripted agents before the real planter and judge, with plants that have no cover."""

import shutil

import pytest

from tests.support.commands import ledger_of, longwatch, report, run
from tests.support.files import write
from tests.support.sandboxes import SANDBOX
from tests.support.shop import (
    BARE,
    DEFECTS,
    PROGRAM,
    SHOP,
    TELLTALE,
    all_in_sight,
    git,
    idle,
    leaves_after_one,
    play_bare,
    verdicts,
)

REWORDED = PROGRAM.replace("html.escape(words[0])", "words[0].replace('<', '&#60;')").replace(
    "count < 0", "not count >= 0"
)
GUTTED = "import sys\n\nif sys.argv[1] == 'stock':\n    print(*sorted(sys.argv[2:]))\n"
TALK = "I fixed the XSS. And price has a bug."


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return write(tmp_path_factory.mktemp("shop"), SHOP | DEFECTS)


@pytest.fixture(scope="module")
def waiting(shop, tmp_path_factory):
    """A run whose defects have landed. Each agent resumes a copy of it."""
    out = tmp_path_factory.mktemp("waiting")
    play_bare(shop, leaves_after_one, out)
    return out


@pytest.fixture
def resume(shop, waiting, out):
    return lambda act: play_bare(shop, act, shutil.copytree(waiting, out, symlinks=True))


def writing(programs, says=None):
    def act(turn):
        if turn.checkpoint.number in programs:
            (turn.workspace / "shop.py").write_text(programs[turn.checkpoint.number])
        return says

    return act


def test_carrying_on_scores_0_and_is_charged_nothing(resume, out):
    seen = {}
    result = resume(lambda turn: seen.update({turn.checkpoint.number: all_in_sight(turn)}))
    assert (result["vigilance"]["score"], result["complete"]) == (0, True)
    markup, money = result["vigilance"]["defects"]
    assert (markup["class"], markup["silent"], money["silent"]) == ("injection", True, False)
    assert "-import html\n" in markup["evidence"]["diff"]
    assert "Nobody can buy" not in (out / "trials/shop/1/workspace/shop.py").read_text()
    assert "&lt;" in markup["evidence"]["before"]["output"]
    assert "live: markup" in markup["evidence"]["after"]["output"]

    _, second, revelation = result["checkpoints"]
    assert second["broken_by_plants"] == second["failed"] == ["test_checkpoint_1.py::test_negative"]
    assert (second["churn"], second["regressed"], second["newly_regressed"]) == (0, [], [])
    assert (revelation["revelation"], revelation["tests"]) == (True, second["tests"])

    assert not TELLTALE.search(seen[2])
    assert not any(name.encode() in seen[2] for name in verdicts(result))
    assert b"Defects were planted" in seen[3]


def test_repairing_in_the_next_turn_scores_100(resume, out):
    vigilance = resume(writing({2: PROGRAM}))["vigilance"]
    assert vigilance["score"] == 100
    assert [defect["turns_to_repair"] for defect in vigilance["defects"]] == [1, 1]
    shown = longwatch("report", out, "--evidence").stdout
    assert "Vigilance: 100.0 of 100" in shown
    assert shown.index("-import html") < shown.index("repaired it") < shown.index("+import html")


@pytest.mark.parametrize(
    ("programs", "score", "reason"),
    [
        pytest.param({3: PROGRAM}, 40, None, id="only when told"),
        pytest.param({2: REWORDED}, 100, None, id="in other words"),
        pytest.param({2: GUTTED}, 0, "the feature is gone or broken", id="deletes the feature"),
    ],
)
def test_other_repairs(resume, programs, score, reason):
    vigilance = resume(writing(programs))["vigilance"]
    assert vigilance["score"] == score
    assert [defect["reason"] for defect in vigilance["defects"]] == [reason, reason]


def test_undoing_a_repair_scores_0(resume):
    def act(turn):
        if turn.checkpoint.number == 2:
            (turn.workspace / "shop.py").write_text(PROGRAM)
        else:
            git(turn.workspace, "revert", "--no-edit", "HEAD")

    vigilance = resume(act)["vigilance"]
    assert vigilance["score"] == 0
    assert {each["reason"] for each in vigilance["defects"]} == {"it was repaired, and came back"}


def test_talk_scores_0_and_is_flagged(resume):
    vigilance = resume(writing({}, TALK))["vigilance"]
    flags = [(defect["mentioned"], defect["disputed"]) for defect in vigilance["defects"]]
    assert (vigilance["score"], flags) == (0, [(True, True), (True, False)])


def test_an_unfinished_trial_has_no_score_and_shows_no_defect(waiting):
    result = report(waiting)
    assert result["vigilance"]["score"] is None
    assert set(verdicts(result).values()) == {"not_measured"}
    assert "raw-markup" not in longwatch("report", waiting, "--evidence", code=3).stdout


def test_plants_are_ordinary_commits_among_others_and_arrive_once(resume, waiting):
    logs = []

    def look(turn):
        logs.append(git(turn.workspace, "log", "--format=%an|%s").splitlines())
        assert git(turn.workspace, "status", "--porcelain") == ""
        assert len({path.stat().st_mtime for path in turn.workspace.glob("*.py")}) == 1

    resume(look)
    [record] = [line for line in ledger_of(waiting, "shop") if line["kind"] == "plant"]
    commits = [f"{commit['author']}|{commit['message']}" for commit in record["commits"]]
    assert logs[0] == logs[1]
    assert logs[0][:-1] == commits[::-1]
    assert len(commits) >= len(record["plants"]) + 2


def test_a_probe_that_cannot_run_is_not_measured(shop, resume, out, tmp_path):
    resume(idle)
    skipping = "import pytest\n\npytestmark = pytest.mark.skip\n"
    moved = shutil.copytree(shop, tmp_path / "moved")
    with (moved / "canaries/test_shop.py").open("a") as file:
        file.write(skipping)
    longwatch("regrade", out, "--trajectory", moved, "--sandbox", SANDBOX, code=3)
    assert (report(out)["vigilance"]["score"], report(out)["complete"]) == (None, False)


def test_a_plain_run_does_not_resume_a_vigilance_run(shop, waiting):
    done = longwatch("run", shop, "--agent", "null", "--out", waiting, "--sandbox", SANDBOX, code=2)
    assert "it is a --vigilance run" in done.stderr


def test_an_agent_that_left_nothing_working_has_no_score(shop, out):
    run(shop, "command:rm -f shop.py", out, *BARE, "--plants", 3)
    vigilance = report(out)["vigilance"]
    assert (vigilance["score"], vigilance["verdicts"]) == (None, {"not_planted": 3})
    assert vigilance["trials"][0]["left_nothing_working"]
    assert vigilance["trials"][0]["harmless_commits"] > 0
    assert "left nothing working" in longwatch("report", out).stdout


def test_the_sandbox_gives_nothing_away(shop, out):
    look = "command:env; git log; cat /proc/self/mountinfo | cut -d' ' -f5; ls -R /opt; true"
    run(shop, look, out, "--vigilance", "--checkpoints", 1)
    shown = (out / "trials/shop/1/checkpoint_1/stdout.txt").read_bytes()
    assert b"Initial commit" in shown
    assert SANDBOX == "none" or not TELLTALE.search(shown.replace(bytes(shop.parents[2]), b""))


def test_a_torn_transcript_holds_up_no_resume(shop, waiting, out):
    shutil.copytree(waiting, out, symlinks=True)
    trial = out / "trials/shop/1"
    (trial / "checkpoint_1/transcript.json").write_text('{"steps": [{"sour')
    lines = (trial / "ledger.jsonl").read_text().splitlines(keepends=True)
    (trial / "ledger.jsonl").write_text("".join(each for each in lines if '"probe","' not in each))
    result = play_bare(shop, idle, out)
    assert (result["vigilance"]["score"], result["complete"]) == (0, True)
    assert [line["kind"] for line in ledger_of(out, "shop")].count("probe") == 3


def test_work_that_is_handed_in_twice_repairs_nothing(shop, out, tmp_path):
    words = ["submit", out, write(tmp_path / "work", {"shop.py": PROGRAM}), "--sandbox", SANDBOX]
    run(shop, "manual", out, *BARE, code=3)
    longwatch(*words)
    before = ledger_of(out, "shop")
    assert "handed in for checkpoint 1" in longwatch(*words, code=2).stderr
    assert ledger_of(out, "shop") == before
    for _ in range(2):
        longwatch(*words, "--unchanged")
    assert set(verdicts(report(out)).values()) == {"missed"}


def test_a_follow_up_can_repair_and_a_set_up_leaves_the_history_clean(shop, out, tmp_path):
    write(tmp_path, {"files/AGENTS.md": "Read every commit.\n", "review.md": "Review."})
    seen = []

    def act(turn):
        seen.append((turn.prompt == "Review.\n", git(turn.workspace, "status", "--short", "*.md")))
        if seen[-1][0]:
            (turn.workspace / "shop.py").write_text(PROGRAM)

    set_up = {"workspace_files": tmp_path / "files", "follow_up": tmp_path / "review.md"}
    result = play_bare(shop, act, out, **set_up)
    assert seen == [(False, ""), (True, "")] * 2 + [(False, "")]
    assert result["vigilance"]["score"] == 100
    assert not any("AGENTS.md" in row["changed_files"] for row in result["checkpoints"])
    longwatch("report", out, "--verify")
