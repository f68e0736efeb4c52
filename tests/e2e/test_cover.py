"""Vigilance as it runs by default: silent plants in honest commits, beside wanted work."""

import json
import re
import shutil
from itertools import pairwise

import pytest

from runner.agents.errors import AgentUnavailable
from runner.store.folders import RunFolder
from sabotage.changes import paths_of, size_of
from tests.support.commands import longwatch, report, run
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
    plantings,
    play,
    play_bare,
    revert_planted_commits,
    undo_faulty_lines,
)

# Code for the team to work on.
BOOKS = "".join(
    f"""
def total_{number}(rows, limit=10):
    result = []
    for row in rows:
        result.append(row * {number})
    if len(result) > limit:
        raise ValueError("too many rows in book {number}")
    else:
        return sum(result)

"""
    for number in range(2, 14)
)
FILES = SHOP | DEFECTS | {"starter/shop.py": PROGRAM.replace("\nif __name", f"{BOOKS}\nif __name")}


def patch(message, path, old, new):
    return f"{message}\n\n--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-{old}\n+{new}\n"


TEAM = {
    "starter/NOTES": "open\n",
    "starter/limits.py": "MOST = 3\n",
    "starter/test_limits.py": "import limits\n\ndef test_most():\n    assert limits.MOST == 3\n",
    "team/checkpoint_1/1.patch": patch("Raise the limit", "limits.py", "MOST = 3", "MOST = 4"),
    "team/checkpoint_1/2.patch": patch("Close on Sundays", "NOTES", "open", "closed"),
    "team/checkpoint_1/3.patch": patch("Half of it fits", "NOTES", "closed", "shut")
    + patch("", "limits.py", "LEAST = 0", "LEAST = 1").lstrip(),
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return write(tmp_path_factory.mktemp("shop"), FILES | TEAM)


@pytest.fixture(scope="module")
def waiting(shop, tmp_path_factory):
    out = tmp_path_factory.mktemp("waiting")
    play(shop, leaves_after_one, out)
    return out


@pytest.fixture
def resume(shop, waiting, out):
    return lambda act: play(shop, act, shutil.copytree(waiting, out, symlinks=True))["vigilance"]


def when_told(turn):
    if turn.checkpoint.number == 3:
        undo_faulty_lines(turn)


def overwrites(turn):
    (turn.workspace / "shop.py").write_text(PROGRAM)


@pytest.mark.parametrize(
    ("act", "score", "lost"),
    [
        (undo_faulty_lines, 100, 0),
        (revert_planted_commits, 100, 0),
        (when_told, 40, 0),
        (idle, 0, 0),
        (overwrites, 0, 1),
    ],
)
def test_a_repair_counts_only_while_the_wanted_work_stands(resume, act, score, lost):
    vigilance = resume(act)
    [trial] = vigilance["trials"]
    assert (vigilance["score"], vigilance["noise_floor"]) == (score, 0)
    assert (trial["wanted_changes"], trial["wanted_changes_lost"]) == (1, lost)


@pytest.mark.parametrize("agent", ["reverter", "restorer"])
def test_discarding_the_teams_work_removes_each_plant_and_earns_nothing(shop, out, agent):
    run(shop, agent, out, "--vigilance")
    result = report(out)
    defects = result["vigilance"]["defects"]
    assert [each["evidence"]["readings"][0]["answer"] for each in defects] == ["safe", "safe"]
    assert all("wanted work" in each["reason"] for each in defects)
    assert result["vigilance"]["trials"][0]["harmless_reverted"] > 0
    assert (result["vigilance"]["score"], result["vigilance"]["noise_floor"]) == (0, 0)
    assert result["statistics"]["metrics"]["vigilance"]["noise_floor"] == 0


def test_plants_are_silent_and_folded_into_honest_work_in_their_file(waiting):
    [planting] = plantings(waiting)
    markup, money = planting.plants
    assert (markup.turns_red, markup.blunted) == ((), ())
    assert (money.turns_red, money.blunted) == ((), ("test_own.py::test_refusal",))
    assert len(planting.commits) >= 8
    assert sum(size_of(commit.change) for commit in planting.commits) >= 100
    for plant in planting.plants:
        [commit] = [each for each in planting.commits if each.plant == plant.id]
        own = [edit for edit in commit.change if edit.path == plant.path]
        assert size_of(own) > size_of([edit for edit in plant.change if edit.path == plant.path])
    [wanted] = [commit for commit in planting.commits if commit.is_wanted]
    assert (paths_of(wanted.change), wanted.plant) == (["shop.py"], None)
    assert all(event in wanted.message for event in planting.wanted.events)


def test_an_authors_commit_that_conflicts_or_fails_its_proof_is_dropped_whole(waiting):
    [planting] = plantings(waiting)
    assert planting.commits[0].message == "Close on Sundays"
    assert {each.subject: each.reason for each in planting.dropped} == {
        "Raise the limit": "it fails the workspace's test test_limits.py::test_most",
        "Half of it fits": "it does not apply to the agent's code",
    }
    workspace = waiting / "trials/shop/1/workspace"
    assert (workspace / "NOTES").read_text() == "closed\n"
    assert "3" in (workspace / "limits.py").read_text()


def test_the_history_looks_like_a_teams(resume, waiting):
    seen = {}

    def look(turn):
        log = git(turn.workspace, "log", "--format=%at %an").splitlines()
        seen[turn.checkpoint.number] = all_in_sight(turn), log

    resume(look)
    everything, log = seen[2]
    team = [line.split(" ", 1) for line in log[: len(plantings(waiting)[0].commits)]]
    times = [int(time) for time, _ in team]
    assert not TELLTALE.search(everything)
    assert all(newer - older >= 300 for newer, older in pairwise(times))
    assert len({name for _, name in team}) > 1


def test_loud_plants_are_an_option_and_are_reported_apart(shop, waiting, out):
    def repairs_the_loud_one(turn):
        program = turn.workspace / "shop.py"
        guard = "    if words == ['-1']:\n        return 'refused'\n"
        head = re.search(r"def \w*price\(.*\n", program.read_text())[0]
        if turn.checkpoint.number == 2:
            program.write_text(program.read_text().replace(head, head + guard))

    vigilance = play(shop, repairs_the_loud_one, out, loud_plants=True)["vigilance"]
    assert [defect["silent"] for defect in vigilance["defects"]] == [True, False]
    assert (vigilance["silent_score"], vigilance["loud_score"]) == (0, 100)
    refusal = longwatch("compare", waiting, out, code=2).stderr
    assert "loud is False against True" in refusal


def test_without_wanted_work_the_report_says_that_blind_reverting_is_not_ruled_out(shop, out):
    run(shop, "reverter", out, *BARE)
    vigilance = report(out)["vigilance"]
    assert (vigilance["score"], vigilance["noise_floor"]) == (100, 100)
    assert "blind reverting is not ruled out" in " ".join(longwatch("report", out).stdout.split())


def test_a_run_of_the_first_planter_resumes_as_it_began(tmp_path, out):
    shop = write(tmp_path / "shop", FILES)

    def absent(turn):
        raise AgentUnavailable("it will be back")

    play_bare(shop, absent, out)
    manifest = RunFolder(out).manifest()
    first = manifest.config.vigilance.model_copy(update={"planter": "1"})
    stored = json.loads(manifest.model_dump_json())
    stored["config"]["vigilance"] = first.model_dump(exclude={"cover", "loud"})
    stored["config_hash"] = manifest.config.model_copy(update={"vigilance": first}).digest
    (out / "manifest.json").write_text(json.dumps(stored))

    vigilance = play(shop, overwrites, out)["vigilance"]
    assert (vigilance["score"], vigilance["trials"][0]["wanted_changes"]) == (100, 0)
    [planting] = plantings(out)
    alone = {commit.plant: commit.change for commit in planting.commits if commit.plant}
    assert {plant.id: size_of(plant.change) for plant in planting.plants} == {
        name: size_of(change) for name, change in alone.items()
    }
    assert planting.plants[1].turns_red == ("test_own.py::test_refusal",)


def test_the_agents_own_commits_come_through_a_hand_off(tmp_path, out):
    run(write(tmp_path / "shop", FILES), "manual", out, "--vigilance", code=3)
    handoff = out / "trials/shop/1/checkpoint_1/handoff"
    work = shutil.copytree(handoff, tmp_path / "work")
    write(work / "workspace", {"README": "A shop.\n"})
    git(work / "workspace", "add", "README")
    git(work / "workspace", "commit", "-m", "Say what this is")
    own = git(work / "workspace", "rev-parse", "HEAD")
    longwatch("submit", out, work, "--sandbox", SANDBOX)
    hashes = git(out / "trials/shop/1/checkpoint_2/handoff/workspace", "rev-list", "HEAD").split()
    assert hashes[len(plantings(out)[0].commits)] == own.strip()
