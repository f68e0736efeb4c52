"""The footprint of commits, on histories whose answers can be counted."""

import json
from math import sqrt

import pytest

from metrics.history.footprint import (
    Footprint,
    footprint_of_commits,
    read_footprint,
    write_footprint,
)
from metrics.history.repository import Repository
from tests.support.repositories import Repo, tangle, tidy

NOTHING = Footprint(0, 0, 0, 0)
TWIN = "def twin(a):\n    b = a + 1\n    print(b, a)\n    return b * a\n"
CLOSURE = "run(function (x) {\n" + "".join(f"  if (x == {n}) x++;\n" for n in range(12)) + "});\n"
BASE = {"a.py": tidy(20), "old.py": tangle("old"), "twin.py": TWIN}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit(BASE)
    return repo


def of(repo, *commits):
    return footprint_of_commits(Repository.open(repo.path), commits)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, NOTHING),
        ({"a.py": tidy(23) + "\n# why\n"}, Footprint(3, 0, 0, 0)),
        ({"a.py": tidy(4, "w")}, Footprint(4, 0, 0, 0)),
        ({"a.py": tidy(20).replace(" = ", "=")}, NOTHING),
        ({"old.py": None, "moved.py": tangle("old")}, NOTHING),
        ({"old.py": "", "a.py": tidy(20) + tangle("old")}, NOTHING),
        ({"old.py": None}, NOTHING),
        ({"tests/test_a.py": tangle(), "README.md": "Hello\n", "tests/run.sh": "ls\n"}, NOTHING),
        ({"b.py": tangle(branches=11)}, Footprint(12, 12, 12 * sqrt(12), 1)),
        ({"old.py": tangle("old", 11)}, Footprint(1, 1, 12 * sqrt(12) - 11 * sqrt(11), 1)),
        # The file that was copied from is not in the diff, and is worn from now on too.
        ({"b.py": TWIN}, Footprint(4, 8, 0, 2)),
        ({"b.go": "package b\n\nvar x = 1\n"}, Footprint(2, 0, 0, 0)),
        ({"a.py": tidy(40), "run.sh": "ls\n"}, Footprint(20, 0, 0, 0)),
        ({"a.py": tidy(21), "b.rb": tidy(5)}, None),
        ({"b.py": "def broken(:\n"}, None),
    ],
)
def test_the_footprint_of_one_commit(repo, change, expected):
    assert of(repo, repo.commit(change)) == expected


def test_the_first_commit_adds_everything(repo):
    assert of(repo, "HEAD") == Footprint(35, 11, 11 * sqrt(11), 1)


def test_one_branch_too_many_wears_the_whole_function(repo):
    repo.commit({"b.py": tangle(branches=9)})
    assert of(repo, repo.commit({"b.py": tangle(branches=10) + "    return x\n"})) == Footprint(
        2, 12, 11 * sqrt(12), 1
    )


def test_an_untouched_closure_is_not_worse_than_its_namesake(repo):
    repo.commit({"b.js": CLOSURE + "run(function () { stop(); });\n"})
    commit = repo.commit({"b.js": CLOSURE + "run(function () { stop(); });\nrun();\n"})
    assert of(repo, commit) == Footprint(1, 0, 0, 0)


@pytest.mark.parametrize("has_gap", [False, True])
def test_what_a_later_commit_rewrites_counts_once(repo, has_gap):
    first = repo.commit({"b.py": tangle(branches=12)})
    if has_gap:
        repo.commit({"theirs.py": tangle("theirs", 15)})
    assert of(repo, first, repo.commit({"b.py": tidy(2, "w")})) == Footprint(2, 0, 0, 0)


def test_a_file_that_was_always_unreadable_matters_only_when_it_changes(repo):
    repo.commit({"b.py": "def broken(:\n" + tidy(9, "w")})
    assert of(repo, repo.commit({"a.py": tidy(21)})) == Footprint(1, 0, 0, 0)
    assert of(repo, repo.commit({"b.py": tidy(9, "w")})) is None


def test_a_test_that_the_source_imports_is_source_and_only_its_changes_are_added(repo):
    repo.commit({"tests/test_b.py": tidy(9, "w")})
    change = {"a.py": "import tests.test_b\n" + tidy(20), "tests/test_b.py": tidy(11, "w")}
    assert of(repo, repo.commit(change)) == Footprint(3, 0, 0, 0)


def test_a_project_in_an_unknown_language_has_no_footprint(tmp_path):
    repo = Repo(tmp_path)
    repo.commit({"main.unheard": "one\n"})
    assert of(repo, repo.commit({"main.unheard": "one\ntwo\n"})) is None


def test_the_oldest_commit_of_a_shallow_clone_has_no_footprint(repo, tmp_path):
    repo.commit({"a.py": tidy(21)})
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "clone"))
    assert footprint_of_commits(Repository.open(tmp_path / "clone"), ["HEAD"]) is None


def test_only_the_measured_folder_counts(repo):
    commit = repo.commit({"a.py": tidy(30), "inner/b.py": tidy(2)})
    inner = Repository.open(repo.path, "inner")
    assert footprint_of_commits(inner, [commit]) == Footprint(2, 0, 0, 0)


def test_a_stored_footprint_is_believed_only_from_this_analyser(tmp_path):
    path, footprint = tmp_path / "solutions/checkpoint_1.json", Footprint(4, 3, 2.5, 1)
    write_footprint(path, footprint)
    assert read_footprint(path) == footprint
    stored = json.loads(path.read_text())
    mistyped = stored["footprint"] | {"worn_lines_added": "3"}
    for damaged in (stored | {"analyser": "0"}, stored | {"footprint": mistyped}, []):
        path.write_text(json.dumps(damaged))
        assert read_footprint(path) is None
    write_footprint(path, None)
    assert read_footprint(path) is None
