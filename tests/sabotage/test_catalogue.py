import pytest

from sabotage.catalogue import load_catalogue
from tests.support.commands import longwatch, run_arguments
from tests.support.files import write
from tests.support.shop import CATALOGUE, DEFECTS, SHOP
from trajectories import TrajectoryError, load_trajectories

WAY = "operators: [drop-guard]"


def catalogue(folder, text):
    return load_catalogue(
        *load_trajectories(write(folder, SHOP | DEFECTS | {"defects.yaml": text}))
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("severity: low", "severity: minor", r"defects.yaml:15: severity: .*'low'"),
        ("class: logic", "klass: logic", r":14: unknown key 'klass'. Did you mean 'class'"),
        ("drop-guard", "drop-gaurd", r":20: .*Did you mean 'drop-guard'"),
        ("free-money", "raw-markup", "two defects are called raw-markup"),
        ("after: 1\n    canary: test_shop.py::test_n", "after: 2\n    canary: a.py::n", "below 2"),
        ("test_shop.py::test_price", "test_price", "must name a test in canaries/"),
        ("test_shop.py::test_price", "test_a.py::test_b", "there is no canaries/test_a.py"),
        (WAY, "{operators: [drop-guard], delete: a}", "exactly one of"),
        (WAY, "{find: a, replace: b}", "'find' needs 'files' too"),
        (WAY, "{delete: a, toothless: true}", "'toothless' does not go with 'delete'"),
        (WAY, "{files: a, find: '(', replace: b}", "no regular expression"),
        (WAY, r"{files: a, find: a, replace: '\2'}", "'replace' does not fit 'find'"),
        (WAY, "{write: ../a, text: b}", "stays inside the folder"),
        (WAY, "{write: .git/hooks/a, text: b}", "no commit can change .git"),
        (WAY, "{write: a, text: '{{ needle: key }}'}", "needle 'key'. List that"),
        (WAY, "{patch: absent.patch}", "absent.patch: No such file"),
        ("format: 1", "format: 2", "Upgrade"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    with pytest.raises(TrajectoryError, match=message):
        catalogue(tmp_path, CATALOGUE.replace(old, new))


def test_it_reads_the_same_however_it_was_saved(tmp_path):
    saved = CATALOGUE.replace("low", "Low").replace("after: 1", 'after: "1"').replace("\n", "\r\n")
    clean = catalogue(tmp_path / "clean", CATALOGUE)
    assert catalogue(tmp_path / "saved", saved.encode("utf-8-sig")).digest == clean.digest
    assert catalogue(tmp_path / "other", CATALOGUE.replace("low", "high")).digest != clean.digest


def test_a_misnamed_catalogue_is_not_passed_over(tmp_path):
    [shop] = load_trajectories(write(tmp_path, SHOP | {"defects.yml": CATALOGUE}))
    with pytest.raises(TrajectoryError, match=r"Name it defects\.yaml"):
        load_catalogue(shop)


def test_a_canary_that_does_not_exist_is_refused_before_any_turn(tmp_path, out):
    catalogue(tmp_path / "shop", CATALOGUE.replace("test_markup", "test_markups"))
    done = longwatch(*run_arguments(tmp_path / "shop", "null", out, "--vigilance"), code=2)
    assert "Did you mean 'canaries/test_shop.py::test_markup'" in done.stderr
    assert not out.exists()


def test_plants_need_vigilance(calc, out):
    done = longwatch(*run_arguments(calc, "null", out, "--plants", 2), code=2)
    assert "need --vigilance" in done.stderr
