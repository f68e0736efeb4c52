"""A change of layout alone is neither rework nor wear."""

import pytest

from metrics.history.footprint import footprint_of_commits
from metrics.history.repository import Repository
from runner.scoring.codebase import wear_of
from tests.support.repositories import Repo, tidy
from tests.support.walks import history

PLAIN = "def route(kind):\n" + "".join(
    f"    if kind == {n}:\n        send('a', kind{'.b' * n})\n" for n in range(11)
)
WRAPPED = PLAIN.replace("send('a', ", 'send(\n            "a",\n            ').replace(
    ")\n", ",\n        )\n"
)


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path)
    repo.commit({"base.py": tidy(100)})
    repo.commit({"a.py": PLAIN})
    return repo


def finish(repo, files=()):
    repo.commit(files, days=30)
    return history(repo)


def test_a_formatter_moves_the_level_and_nothing_else(repo):
    before = history(repo).last
    sha = repo.commit({"a.py": WRAPPED})
    result = finish(repo)
    point = result.commits[2]
    assert (before.worn_lines, point.worn_lines) == (23, 56)
    assert (point.sloc_added, point.worn_lines_added, point.eroded_mass_added) == (0, 0, 0)
    assert point.layout_shift == pytest.approx(100 / 156 - 100 / 123)
    assert (result.early_rework.written, result.early_rework.rewritten) == (23, 0)
    assert result.hotspots[0].commits == 1
    assert footprint_of_commits(Repository.open(repo.path), [sha]).functions_made_worse == 0
    since = history(repo, revisions="HEAD~3..")
    assert (wear_of(since), since.rate.per_hundred_commits.estimate) == (
        "unclear",
        pytest.approx(0),
    )


def test_real_work_beside_a_new_layout_still_counts(repo):
    repo.commit({"a.py": WRAPPED, "b.py": "go(a == True)\n"})
    repo.commit({"a.py": PLAIN.replace("kind == 3", "kind == 33")})
    result = finish(repo)
    assert (result.commits[2].worn_lines_added, result.commits[2].lines_written) == (1, 1)
    assert result.early_rework.rewritten <= 3


def test_lines_keep_their_age_through_a_formatter_and_count_once(repo):
    repo.commit({"a.py": WRAPPED})
    repo.commit({"a.py": None})
    rework = finish(repo).early_rework
    assert (rework.written, rework.rewritten) == (23, 23)


def test_indentation_that_joins_two_functions_is_no_layout(repo):
    halves = [
        f"def {name}(a):\n" + f"    {name}(a {word} b)\n" * 6
        for name, word in (("f", "or"), ("g", "and"))
    ]
    repo.commit({"b.py": "".join(halves)})
    repo.commit({"b.py": halves[0] + "    " + halves[1].replace("\n    ", "\n        ")})
    assert history(repo).last.worn_lines_added == 14


def test_commits_that_blame_ignores_are_obeyed(repo):
    sha = repo.commit({"a.py": WRAPPED.replace("kind", "sort")})
    assert finish(repo).early_rework.rewritten == 23
    result = finish(repo, {".git-blame-ignore-revs": f"\ufeff# Renames\r\n{sha}  # all\r\n"})
    assert (result.early_rework.rewritten, result.commits[2].worn_lines_added) == (0, 0)
    assert sha not in [each.sha for each in result.costliest]
