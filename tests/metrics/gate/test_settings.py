import pytest

from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.gates import branch_of, gate, violated
from tests.support.manual import blocks
from tests.support.repositories import tangle

NEW = {"src/c.py": tangle("new", 14)}
WAIVER = '[[waivers]]\npath = "src/*.py"\nfunction = "new"\nreason = "It mirrors the RFC."\n'


@pytest.mark.parametrize(
    "files",
    [
        {"longwatch.toml": "threshold = 15\n"},
        {"longwatch.toml": "[gate]\nThreshold = 15\n"},
        {"longwatch.toml": "[tool.longwatch]\nthreshold = 15\n"},
        {"longwatch.toml": b"\xef\xbb\xbfthreshold = 15\r\n"},
        {"longwatch.toml": 'exclude = "src/"\n'},
        {"longwatch.toml": "max_eroded_mass_rise = 60\n"},
        {"longwatch.toml": WAIVER},
        {"longwatch.toml": "max-eroded-mass-rise = 0\n" + WAIVER},
        {"pyproject.toml": "[tool.longwatch]\nthreshold = 15\n"},
        {"pyproject.toml": "[tool.longwatch.gate]\nthreshold = 15\n"},
        {"longwatch.toml": "threshold = 15\n", "pyproject.toml": "[tool.longwatch]\nthreshold = 1"},
    ],
)
@pytest.mark.parametrize("folder", ["", "src"])
def test_the_bases_settings_hold_and_a_branch_cannot_loosen_them(files, folder, tmp_path):
    agreed, loosened = branch_of(tmp_path / "agreed", files), branch_of(tmp_path / "loosened")
    agreed.commit(NEW | {"src/d.py": "x = 1\n"})
    if "exclude" not in str(files) or not folder:
        assert gate(agreed, "--path", folder, code=0)["settings"] == next(iter(files))
    loosened.commit(NEW | files)
    result = gate(loosened, "--path", folder, code=1)
    assert (result["settings"], violated(result)) == (None, [("over-threshold", "new")])
    assert "once they are committed there" in result["warnings"][0]


def test_the_bases_newest_settings_hold_and_flags_go_before_them(tmp_path):
    repo = branch_of(tmp_path)
    repo.commit(NEW)
    repo.git("checkout", "-q", "main")
    repo.commit({"longwatch.toml": "max-eroded-mass-rise = 60\n"})
    repo.git("checkout", "-q", "topic")
    gate(repo, code=0)
    gate(repo, "--max-eroded-mass-rise", 50, code=1)


def test_a_waiver_is_shown_with_its_reason_and_covers_only_what_it_names(tmp_path):
    repo = branch_of(tmp_path, {"longwatch.toml": WAIVER + "up-to = 15\n"})
    repo.commit(NEW)
    assert "Waived: It mirrors the RFC." in " ".join(longwatch("gate", repo.path).stdout.split())
    repo.commit({"src/c.py": tangle("new", 15)})
    gate(repo, code=1)
    repo.commit({"src/c.py": tangle("other", 14)})
    gate(repo, code=1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold = 12", "unknown key 'treshold'. Try: threshold."),
        ('threshold = "12"', "threshold must be a whole number"),
        ("threshold = true", "threshold must be a whole number"),
        ("max-clone-lines = -1", "0 or more"),
        ("max-erosion-rise = 2", "such as 0.02 for 2%"),
        ("max-eroded-mass-rise = nan", "must be a number"),
        ("threshold = 12\n[gate]\nthreshold = 13", "given twice"),
        ("gate = 1", "expected a table"),
        ("exclude = [1]", "patterns in quotes"),
        ('waivers = ["a.py"]', "a path and a reason"),
        ('[[waivers]]\npath = "a.py"', "needs a path and a reason"),
        ("threshold: 12", "no TOML in UTF-8"),
        ("threshold = 12".encode("utf-16"), "no TOML in UTF-8"),
    ],
)
def test_faulty_settings_are_refused_before_they_land(text, message, tmp_path):
    repo = branch_of(tmp_path)
    repo.commit({"longwatch.toml": text})
    said = longwatch("gate", repo.path, code=2).stderr
    assert "longwatch.toml: " in said
    assert message in said


def test_faulty_settings_in_the_base_stop_all_but_their_correction(tmp_path):
    repo = branch_of(tmp_path, {"longwatch.toml": "treshold = 99\n"})
    repo.commit({"c.py": "x = 1\n"})
    assert "In main, longwatch.toml" in longwatch("gate", repo.path, code=2).stderr
    repo.commit({"longwatch.toml": "threshold = 99\n"})
    assert "The default limits hold" in gate(repo, code=0)["warnings"][0]
    repo.commit(NEW)
    gate(repo, code=1)


def test_settings_that_are_not_committed_are_mentioned(tmp_path):
    repo = branch_of(tmp_path, {"pyproject.toml": "not TOML, and not ours\n"})
    repo.commit(NEW)
    write(repo.path, {"longwatch.toml": "threshold = 99\n"})
    assert "once they are committed there" in gate(repo, code=1)["warnings"][0]


def test_the_manuals_settings_read(tmp_path):
    [text] = blocks("gate.md", "toml")
    result = gate(branch_of(tmp_path, {"pyproject.toml": text}), code=0)
    assert result["function_limits"]["threshold"] == 12
