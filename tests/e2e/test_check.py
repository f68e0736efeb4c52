import json

import pytest

from tests.support.calc import CALC
from tests.support.commands import longwatch
from tests.support.files import contents, write
from tests.support.repositories import Repo
from tests.support.sandboxes import SANDBOX


def check(folder, *options, code):
    words = ["check", folder, "--sandbox", SANDBOX, "--format", "json", *options]
    [checked] = json.loads(longwatch(*words, code=code).stdout)["trajectories"]
    return checked


def kinds(checked):
    return sorted((fault["kind"], fault["checkpoint"] or 0) for fault in checked["faults"])


def test_a_new_trajectory_from_a_repository_passes_its_check(tmp_path):
    repo, folder = Repo(tmp_path / "repo"), tmp_path / "mine"
    repo.commit({"wordcount.py": "# {{ needle: theirs }}\n", "pkg/a.py": "a = 1\n"})
    (repo.path / "outside").symlink_to(write(tmp_path, {"private": "x"}) / "private")
    repo.commit()
    write(repo.path, {".env": "KEY=1\n"})
    assert "lacks outside" in longwatch("new", folder, "--from", repo.path).stderr
    assert contents(folder / "starter").keys() == {"wordcount.py", "pkg/a.py"}
    checked = check(folder, "--mutants", 3, code=0)
    assert [step["noise_floor"] for step in checked["checkpoints"]] == [0, 0, 0]
    assert (checked["needle_tests"] > 0, checked["mutants"]["stopped"]) == (True, 3)


def test_new_never_overwrites_and_each_has_its_own_marker(tmp_path):
    for name in "ab":
        longwatch("new", tmp_path / name)
    before = contents(tmp_path)
    assert "holds something already" in longwatch("new", tmp_path / "a", code=2).stderr
    longwatch("new", tmp_path / "c", "--from", tmp_path / "absent", code=2)
    assert contents(tmp_path) == before
    assert before["a/trajectory.yaml"] != before["b/trajectory.yaml"]


def test_every_fault_is_reported_with_its_file_and_its_mend(calc):
    first = """
        import os
        import pytest

        def test_add(calc):
            assert calc("add", "2", "3") == "5"

        def test_free():
            assert True

        def test_wrong(calc):
            assert calc("add", "1", "--verbose") == {"total": 1}

        def test_skipped():
            pytest.skip()

        def test_inside():
            with pytest.raises(ImportError):
                import operations

        @pytest.mark.parametrize("n", ["{{ needle: n }}"])
        def test_changing(calc, n):
            assert calc("add", n) == n
    """
    second = 'def test_old(calc):\n    assert calc("add", "1", "1") == "2"\n'
    settings = CALC["trajectory.yaml"] + "    needles: {n: {between: [1, 999]}}\n"
    files = {"tests/test_checkpoint_1.py": first, "tests/test_checkpoint_2.py": second}
    checked = check(write(calc, files | {"trajectory.yaml": settings}), code=1)
    both = ("noise", "reference_fails", "reference_skips", "unsteady")
    assert kinds(checked) == sorted(
        [(kind, number) for kind in both for number in (1, 2)]
        + [("internals", 0), ("needles", 0), ("nothing_new", 2), *[("unspecified", 1)] * 2]
    )
    assert all(each["file"].startswith(str(calc)) and each["mend"] for each in checked["faults"])
    assert checked["checkpoints"][0]["null_passes"][0] == "test_checkpoint_1.py::test_free"


def test_surviving_mutants_are_shown_and_fail_the_bar(calc):
    code = "import sys\nif len(sys.argv) > 9:\n    sys.exit(1)\nimport operations\n"
    write(calc, {"solutions/checkpoint_1/calc.py": code})
    checked = check(calc, "--checkpoints", 1, "--mutants", code=1)
    assert kinds(checked) == [("mutants", 0)]
    assert "drop-guard" in {each["operator"] for each in checked["mutants"]["survivors"]}


@pytest.mark.parametrize(
    ("files", "lines"),
    [
        (
            {"trajectory.yaml": "format: 1\nentry: a\ntimeout: x\ncheckpoints:\n- titel: a\n"},
            [2, 3, 5],
        ),
        ({"checkpoint_1.md": "", "checkpoint_2.md": "", "checkpoint_3.md": "a"}, [None] * 3),
        ({f"tests/test_checkpoint_{n}.py": "def (:" for n in (1, 2)}, [None] * 2),
    ],
)
def test_malformed_files_are_all_listed(calc, files, lines):
    assert [fault["line"] for fault in check(write(calc, files), code=1)["faults"]] == lines


def test_a_missing_reference_is_not_measured_and_a_missing_folder_is_bad_input(calc):
    (calc / "solutions").rename(calc / "elsewhere")
    assert "solutions/checkpoint_1" in check(calc, code=3)["not_measured"][0]
    longwatch("check", calc / "absent", code=2)
