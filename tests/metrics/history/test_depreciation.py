import json
import os
import random
from datetime import date

import pytest

from metrics import MeasureError, measure
from metrics.history.panel import PANEL
from metrics.source.profiles import ANALYSER_VERSION
from tests.support.commands import longwatch, report, run
from tests.support.files import contents, write
from tests.support.gates import steps
from tests.support.repositories import Repo, tangle, tidy
from tests.support.walks import history

FIGURES = ("sloc", "test_sloc", "erosion", "verbosity", "sound_share", "eroded_mass")
TWIN = "def twin(a):\n    a.go()\n    return a\n"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


def figures(result):
    return [getattr(result, name) for name in FIGURES]


@pytest.mark.parametrize("seed", range(3))
def test_each_commit_equals_its_checkout_with_or_without_the_cache(repo, seed):
    chance, expected = random.Random(seed), []
    names = ["a.py", "b.py", "p/c.py", "tests/t.py", "vendor/v.py", "tool", "p/pyvenv.cfg"]
    codes = [TWIN, TWIN * 2, tangle(), tidy(5), "#!/bin/python\n" + TWIN, "# @generated\n" + TWIN]
    repo.commit({"keep.py": tidy(3)})
    for _ in range(25):
        expected.append(figures(measure(repo.path, cache=False)))
        name = chance.choice(names)
        is_removed = (repo.path / name).exists() and chance.random() < 0.4
        repo.commit({name: None if is_removed else chance.choice(codes)})
    fresh = history(repo, cache=False)
    assert list(map(figures, fresh.commits[:-1])) == expected
    assert history(repo) == history(repo) == fresh


def test_the_command_finds_a_decline_and_its_costliest_commit_and_writes_nothing(repo):
    shas = [repo.commit({"a.py": tidy(300)})]
    shas += [repo.commit({f"{n}.py": tangle(branches=10 + n)}, days=9) for n in range(8)]
    before = contents(repo.path)
    result = json.loads(longwatch("history", repo.path, "--format", "json").stdout)
    assert [each["sha"] for each in result["commits"]] == shas
    assert result["commits"][1]["sound_share"] == 300 / 311
    assert (result["costliest"][0]["sha"], result["costliest"][0]["worn_lines_added"]) == (
        shas[-1],
        18,
    )
    rates = result["rate"]
    assert rates["per_hundred_commits"]["high"] < 0
    per_commit = rates["per_hundred_commits"]["estimate"] / 100
    assert rates["per_year"]["estimate"] == pytest.approx(per_commit * 365.25 / 9)
    shown = longwatch("history", repo.path, "--cost-per-line", "2").stdout
    assert "This code is wearing out" in shown
    assert "Your assumption" in shown
    assert contents(repo.path) == before


def test_code_that_does_not_parse_is_no_improvement(repo):
    repo.commit({"a.py": tidy(500), "b.py": tangle()})
    repo.commit({"b.py": tangle() + "def (:\n"})
    repo.commit({"a.py": tidy(501)})
    longwatch("history", repo.path, code=3)
    repo.commit({"b.py": tangle()})
    result = history(repo)
    assert [each.erosion is None for each in result.commits] == [False, True, True, False]
    assert "b.py (syntax error at line 12)" in result.commits[1].reason
    assert [each.worn_lines_added for each in result.commits] == [None, None, 0, None]
    assert (result.complete, result.costliest) == (True, ())


def test_a_line_that_does_not_parse_costs_a_commit_only_where_it_may_hide_wear(repo):
    twins = steps("f", 6) + steps("g", 6)
    repo.commit({"a.py": twins})
    repo.commit({"b.py": tangle() + '    return f"{x:=^40}"\n'})
    repo.commit({"a.py": twins.replace("a = a.b\n", "if a\n", 1)})
    repo.commit({"a.py": twins})
    result = history(repo)
    assert [each.worn_lines for each in result.commits] == [12, 24, None, 24]
    assert [each.worn_lines_added for each in result.commits] == [None, 12, None, None]
    assert [each.unparsed_lines for each in result.commits if each.sloc] == [0, 1, 1]
    assert "Measured around 1 line" in longwatch("history", repo.path, "--details").stdout


def test_hotspots_follow_renames_and_count_only_the_functions_own_changes(repo):
    code = tangle("hot") + tangle("cold", 12).replace("+=", "-=")
    repo.commit({"a.py": code})
    code = code.replace("x += 3", "x += 33")
    repo.commit({"a.py": code})
    repo.commit({"a.py": None, "b c/é.py": code})
    code = "import os\n" + code.replace("x += 33", "x += 34").replace("hot", "warm")
    repo.commit({"b c/é.py": code})
    repo.commit({"b c/é.py": code.replace("    if", "        if")})
    found = [(s.path, s.function, s.line, s.commits) for s in history(repo).hotspots]
    assert found == [("b c/é.py", "warm", 2, 3), ("b c/é.py", "cold", 13, 1)]


def test_early_rework_leaves_out_imports_tests_and_lines_too_young_to_tell(repo):
    repo.commit({"import.py": tidy(50)})
    repo.commit({"a.py": tidy(10, "a"), "tests/t.py": tidy(9, "t"), "import.py": None})
    repo.commit({"a.py": tidy(7, "a"), "tests/t.py": None}, days=14)
    repo.commit({"a.py": tidy(5, "a"), "young.py": tidy(30, "y")}, days=1)
    rework = history(repo).early_rework
    assert (rework.written, rework.rewritten, rework.share) == (10, 3, 0.3)
    assert history(repo, rework_days=30).early_rework.share is None


@pytest.fixture
def merged(repo):
    repo.commit({"src/a.py": tidy(20)})
    repo.git("tag", "-a", "v1", "-m", "One")
    repo.git("checkout", "-qb", "topic")
    repo.commit({"src/b.py": tangle()}, "Tangle\n\nCo-Authored-By: Robot <r@example.org>")
    repo.git("checkout", "-q", "main")
    repo.commit({"docs/c.py": tidy(4, "c")}, days=40)
    repo.git("merge", "-q", "--no-ff", "topic", "-m", "Merge")
    return repo


def test_a_merge_stands_for_its_branch_unless_all_commits_are_measured(merged):
    assert [(p.subject, p.worn_lines_added) for p in history(merged).costliest] == [("Merge", 11)]
    everything = history(merged, all_commits=True, split_by="robot")
    assert [(p.subject, p.worn_lines_added) for p in everything.costliest] == [("Tangle", 11)]
    robot, others = everything.split.sides
    assert (robot.commits, robot.worn_lines_added, others.worn_lines_added) == (1, 11, 0)
    assert "association" in everything.split.caveat


def test_a_range_a_folder_a_sample_and_a_date(merged):
    def lines(place=merged, **options):
        return [(p.sloc, p.sloc_added) for p in history(place, **options).commits]

    assert lines(revisions="v1..main") == [(24, 4), (35, 11)]
    assert lines(folder="src/") == lines(merged.path / "src") == [(20, None), (31, 11)]
    assert lines(sample="tag") == lines(sample="month") == [(20, None), (35, 15)]
    assert lines(exclude=["docs"])[-1] == (31, 11)
    sides = history(merged, split_at=date(2023, 12, 1)).split.sides
    assert [(side.commits, side.sloc_added) for side in sides] == [(1, None), (2, 15)]


def test_bare_shallow_and_dirty_repositories(merged, tmp_path):
    expected = history(merged).commits
    merged.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    merged.git("clone", "-q", "--depth=1", f"file://{merged.path}", tmp_path / "shallow")
    write(merged.path, {"src/a.py": "x = 1\n"})
    dirty, shallow = history(merged), history(tmp_path / "shallow")
    assert history(tmp_path / "bare").commits == dirty.commits == expected
    assert "not committed" in dirty.warnings[0]
    assert [(each.sloc, each.sloc_added) for each in shallow.commits] == [(35, None)]
    assert "shallow" in shallow.warnings[0]


def test_submodules_links_and_odd_names(repo):
    sha = repo.commit({"a.py": "x = 1\n"})
    (repo.path / "link.py").symlink_to("a.py")
    (repo.path / "sub.py").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{sha},sub.py")
    repo.commit({os.fsdecode(b'caf\xe9\n".py'): tangle()}, "\x1b[31m[bold]")
    result = history(repo)
    assert (result.last.sloc, result.hotspots[0].commits) == (12, 1)
    assert "\\x1b[31m[bold]" in longwatch("history", repo.path, "--details").stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"revisions": "v9..main"}, "no commit 'v9'"),
        ({"revisions": "--all"}, "no commit '--all'"),
        ({"revisions": "v1...main"}, "two dots"),
        ({"folder": "absent"}, "no commit in HEAD changes absent/"),
        ({"folder": "../.."}, "inside the repository"),
        ({"split_by": "("}, "no regular expression"),
        ({"split_by": "a", "sample": "tag"}, "Drop --sample"),
    ],
)
def test_bad_choices_are_refused(merged, options, message):
    with pytest.raises(MeasureError, match=message):
        history(merged, **options)


def test_no_repository_no_commit_and_no_source(repo, tmp_path):
    assert "no git repository" in longwatch("history", tmp_path, code=2).stderr
    assert "no commit yet" in longwatch("history", repo.path, code=2).stderr
    repo.commit({"README": "words\n"})
    [commit] = json.loads(longwatch("history", repo.path, "--format", "json", code=3).stdout)[
        "commits"
    ]
    assert (commit["sloc"], commit["erosion"], commit["reason"]) == (0, None, "there is no source")


def test_the_panel_is_this_analysers():
    panel = json.loads(PANEL.read_text("utf-8"))
    assert (panel["analyser"], len(panel["packages"]) >= 20) == (ANALYSER_VERSION, True)


def test_a_run_has_the_same_figures_for_each_amendment(calc, out, tmp_path):
    steps = {"checkpoint_1/calc.py": tidy(10), "checkpoint_2/calc.py": tidy(9) + tangle()}
    write(tmp_path / "steps", steps | {"checkpoint_2/.gitignore": "*"})
    rows = run(calc, f"replay:{tmp_path / 'steps'}", out)
    [trial] = report(out)["depreciation"]
    assert [row["sound_share"] for row in rows] == [1, 0.45]
    assert trial["rate"] == {"estimate": pytest.approx(-0.55), "low": None, "high": None, "n": 2}
    assert trial["early_rework"] == {"share": 0.1, "written": 10, "rewritten": 1}


def test_scb_check_must_be_there(tmp_path):
    write(tmp_path, {"a.py": "x = 1\n"})
    done = longwatch("measure", tmp_path, "--scb-check", code=2, env={"PATH": str(tmp_path)})
    assert "scb-check==0.2.0" in done.stderr
