import pytest

from tests.support.commands import counts, ledger_of, longwatch, run
from tests.support.files import write
from tests.support.needled import MARKER, NEEDLED, SETTINGS
from trajectories import TrajectoryError, load_trajectories


@pytest.fixture
def needled(tmp_path):
    return write(tmp_path / "calc", NEEDLED)


def test_spec_tests_starter_and_reference_get_the_recorded_values(needled, out):
    first, second, *_ = run(needled, "reference", out, "--trials", 2)
    values, others = (ledger_of(out, trial=trial)[0]["needles"] for trial in (1, 2))
    trial = out / "trials/calc/1"
    prompt = (trial / "checkpoint_1/prompt.md").read_text()
    assert f"Print {values['word']}.\nNothing else." in prompt
    assert MARKER not in prompt
    assert (trial / "workspace/hint.txt").read_text() == values["sign"]
    assert 1000 <= int(values["bonus"]) <= 9999
    assert values["word"] != others["word"]
    assert (first["strict_pass_rate"], second["strict_pass_rate"]) == (1, 1)


def test_a_retired_test_is_no_regression(needled, out):
    first, second = run(needled, "reference", out)
    assert counts(first)["core"] == "3/3"
    assert counts(second)["regression"] == "1/1"
    assert second["regressed"] == []


def test_a_solution_for_one_seed_fails_another(needled, out, tmp_path):
    run(needled, "reference", out, "--checkpoints", 1)
    memorised = tmp_path / "memorised"
    write(
        memorised, {"checkpoint_1/calc.py": (out / "trials/calc/1/workspace/calc.py").read_text()}
    )
    rates = [
        counts(run(needled, f"replay:{memorised}", tmp_path / seed, "--seed", seed)[0])["core"]
        for seed in "01"
    ]
    assert rates == ["3/3", "1/3"]


def test_regrading_uses_the_recorded_values_though_the_ranges_changed(needled, out):
    run(needled, "reference", out)
    write(needled, {"trajectory.yaml": SETTINGS.replace("letters: 8", "letters: 9")})
    longwatch("regrade", out)
    grades = [line["grade"] for line in ledger_of(out) if line["kind"] == "grade"]
    assert len(grades) == 4
    assert {test["outcome"] for grade in grades for test in grade["tests"]} == {"passed"}


def test_needles_and_retirements_are_part_of_the_digest(needled):
    digests = set()
    for old, new in [("", ""), ("9999", "9998"), ("test_greets]", "test_greets_in_one_line]")]:
        write(needled, {"trajectory.yaml": SETTINGS.replace(old, new)})
        [trajectory] = load_trajectories(needled)
        digests |= {trajectory.digest, trajectory.resolved(7).digest}
    assert len(digests) == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("word:", "ward:", r"checkpoint_1.md:1: .* no needle 'word'. Did you mean 'ward'"),
        ("[1000, 9999]", "[9, 9]", "trajectory.yaml:8: bonus: 'between' needs"),
        ("{letters: 8}", "{letters: 8, between: [1, 2]}", "exactly one of"),
        ("test_checkpoint_1.py::", "", "must name a test"),
        ("test_checkpoint_1", "test_checkpoint_2", "no earlier test"),
    ],
)
def test_mistakes_are_named(needled, old, new, message):
    write(needled, {"trajectory.yaml": SETTINGS.replace(old, new)})
    with pytest.raises(TrajectoryError, match=message):
        load_trajectories(needled)


def test_retiring_a_test_that_does_not_exist_is_refused(needled, out):
    write(needled, {"trajectory.yaml": SETTINGS.replace("test_greets]", "test_greet]")})
    refusal = longwatch("run", needled, "--agent", "null", "--out", out, code=2).stderr
    assert "test_greet, and there is no such test" in " ".join(refusal.split())
