"""Where a repository is worn, and how badly."""

import pytest

from metrics.history.hosts import commit_url, file_url
from tests.support.commands import longwatch
from tests.support.gates import steps
from tests.support.repositories import Repo, tangle, tidy
from tests.support.walks import history


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path)


def said(repo, *options):
    return " ".join(longwatch("history", repo.path, *options).stdout.split())


def test_a_steady_share_still_says_its_level_and_how_the_mass_grew(repo):
    for n in range(5):
        code = tangle(branches=11).replace("+=", ["+=", "-=", "*=", "/=", "%="][n])
        repo.commit({f"{n}.py": code + tidy(8)})
    assert "This code is 40% sound, with no clear trend." in said(repo)
    assert "its eroded mass has grown 5.0-fold, and it has 5.0 times the lines" in said(repo)


def test_folders_share_out_the_source_and_only_large_ones_are_opened(repo):
    files = {"src/app/a.py": tangle() + tidy(60), "src/lib/b/b.py": tangle(branches=12)}
    repo.commit(files | {"src/c.py": tidy(3), "tools/x/d.py": tidy(4), "e.py": tidy(1)})
    assert [(each.path, each.sloc, each.worn_lines) for each in history(repo).folders] == [
        ("src/lib/", 13, 13),
        ("src/app/", 71, 11),
        ("./", 1, 0),
        ("src/", 3, 0),
        ("tools/", 4, 0),
    ]


def test_clones_are_listed_whole_with_their_copies_and_commits(repo):
    inner = "def {}(a):\n    for b in a:\n        go(b)\n        stop(b)\n    return a\n"
    repo.commit({"a.py": inner.format("f") + steps("small", 3)})
    repo.commit({"b.py": inner.format("g") + inner.format("h") + steps("tiny", 3)})
    large, small = history(repo).clones
    assert (large.copies, large.sloc, large.commits, small.sloc) == (3, 15, 2, 6)
    assert [(each.path, each.line, each.function) for each in large.places] == [
        ("a.py", 1, "f"),
        ("b.py", 1, "g"),
        ("b.py", 6, "h"),
    ]
    assert "Clones with the most lines" in said(repo, "--details")


def test_the_panel_is_only_for_a_codebase_that_is_mostly_python(repo):
    repo.commit({"a.py": tidy(10), "b.go": "var a = 1\n" * 9, "C.cs": "int a;\n" * 7})
    assert len(history(repo).panel) == 3
    assert "7 lines of C#" in said(repo)
    repo.commit({"b.go": "var a = 1\n" * 11})
    assert history(repo).panel == ()


@pytest.mark.parametrize(
    ("remote", "host"),
    [
        ("git@code.example.org:team/app.git", "https://code.example.org/team/app"),
        ("ssh://git@code.example.org:2222/a/b/app.git", "https://code.example.org/a/b/app"),
        ("https://user:secret@code.example.org:8443/a/app/", "https://code.example.org:8443/a/app"),
        ("https://code.example.org/a/app?token=secret", None),
        ('https://code.example.org/a/"><b>', None),
        ("javascript://a.example/b/c", None),
        ("../other/app", None),
        ("alias:team/app", None),
    ],
)
def test_the_host_comes_from_origin_without_its_secrets(repo, remote, host):
    repo.commit({"a.py": tidy(1)})
    repo.git("remote", "add", "origin", remote)
    assert history(repo).host == host


def test_commits_and_files_lead_to_the_host_unless_the_report_is_shared(repo):
    repo.commit({"src/a.py": tidy(5)})
    sha = repo.commit({"src/b (c).py": tangle()})
    repo.git("remote", "add", "origin", "git@code.example.org:team/app.git")
    for form in ("html", "md"):
        page = said(repo, "--format", form, "--path", "src")
        assert f"https://code.example.org/team/app/commit/{sha}" in page
        assert f"https://code.example.org/team/app/blob/{sha}/src/b%20%28c%29.py#L1" in page
        assert "example.org" not in said(repo, "--format", form, "--share")
    lab = "https://gitlab.example.org/a/b"
    assert (commit_url(lab, "1f"), file_url(lab, "1f", "c/")) == (
        f"{lab}/-/commit/1f",
        f"{lab}/-/blob/1f/c/",
    )
