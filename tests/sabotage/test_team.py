"""The team's patches, what its work may not touch, and the readings of observing tests."""

from datetime import UTC, datetime
from itertools import pairwise
from types import SimpleNamespace

import pytest

from sabotage.changes import Codebase, size_of
from sabotage.patches import patched
from sabotage.planting.canaries import Baseline
from sabotage.probing.coverage import Coverage
from sabotage.probing.readings import Result, Variant, read
from sabotage.results import Difference, Probe
from sabotage.team.composing import Composer, Untouchable
from sabotage.team.people import working_times
from sabotage.team_patches import load_patches
from tests.support.files import write
from tests.support.shop import git
from trajectories import TrajectoryError

MESSAGE = (
    "Say goodbye in a café, with a subject so long that git folds it in a mail\n\nIt is polite."
)

TRACEBACK = "Traceback (most recent call last): line"


@pytest.fixture
def repository(tmp_path):
    folder = write(tmp_path / "repository", {"a.txt": "hello\n\nworld\n\n"})
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Begin")
    (folder / "a.txt").write_text("hello\n\ngoodbye\n\n")
    git(folder, "commit", "-am", MESSAGE)
    return folder


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "words", [("format-patch", "-1", "--stdout"), ("show",), ("show", "--format=%B")]
)
def test_a_patch_is_read_as_git_writes_it(repository, tmp_path, words, newline):
    file = tmp_path / "team/checkpoint_1/a.patch"
    file.parent.mkdir(parents=True)
    file.write_text(git(repository, *words), newline=newline, encoding="utf-8-sig")
    [patch] = load_patches(tmp_path, 2)
    assert (patch.after, patch.message) == (1, MESSAGE)
    code = Codebase({"a.txt": "hello\n\nworld\n\n"})
    assert patched(code, patch.diff) == {"a.txt": "hello\n\ngoodbye\n\n"}


@pytest.mark.parametrize(
    ("name", "text", "problem"),
    [
        ("checkpoint_1/a.patch", "Only words\n", "no diff"),
        ("checkpoint_1/a.patch", "--- a/a\n+++ b/a\n", "no message"),
        ("checkpoint_1/a.patch", "A\0\n--- a/a\n+++ b/a\n", "no NUL"),
        ("checkpoint_3/a.patch", "Late\n--- a/a\n+++ b/a\n", "from 1 to 2"),
    ],
)
def test_a_bad_patch_is_refused(tmp_path, name, text, problem):
    with pytest.raises(TrajectoryError, match=problem):
        load_patches(write(tmp_path, {f"team/{name}": text}), 3)


def test_the_team_leaves_a_plants_lines_and_the_names_that_hidden_tests_use():
    code = Codebase({"a.py": "def _old(): ...\nlimit = 3\nspare = 4\n"})
    untouchable = Untouchable([("a.py", "limit = 3\n")], {"_old"})

    def allows(old, new):
        return untouchable.allows(code, code.having({"a.py": code.files["a.py"].replace(old, new)}))

    assert [allows("spare", "extra"), allows("limit", "most"), allows("_old", "_new")] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("seed", range(5))
def test_earlier_commits_leave_a_plant_some_honest_work_in_its_file(seed):
    large = "".join(f"def f{n}(a):\n    val = a + {n}\n    return val\n\n\n" for n in range(8))
    code = Codebase({"small.py": "def g(a):\n    msg = a * 2\n    return msg\n", "big.py": large})
    plant = SimpleNamespace(id="p", path="small.py", change=())
    drafts = Composer(code, Untouchable([], ()), ["small.py"], seed, ()).covered([plant], 8, 0)
    steps = zip(drafts, pairwise([code, *(draft.code for draft in drafts)]), strict=True)
    [changed] = [old.differences(new) for draft, (old, new) in steps if draft.plant]
    assert "small.py" in changed


def test_a_changes_size_leaves_its_context_out():
    code = Codebase({"a": "x\nx\ny\nx\n", "b": "gone\n"})
    assert size_of(code.change_to(code.having({"a": "x\nx\nz\nx\n", "b": None}), margin=2)) == 3


def test_commits_are_written_in_working_hours_before_they_arrive():
    monday = datetime(2026, 1, 5, 10, tzinfo=UTC)
    times = working_times(30, monday, seed=1)
    assert times == sorted(set(times))
    assert all(time < monday and time.weekday() < 5 and 9 <= time.hour < 18 for time in times)


def seeing(*values):
    return Result("passed", variants={1: Variant("0 for 1", values)})


@pytest.mark.parametrize(
    ("before", "final", "after", "place"),
    [
        pytest.param(("a", "b"), ("a", "b"), ("a", "c"), 1, id="a value changes"),
        pytest.param(("a", "b"), ("a", "b"), ("a",), 1, id="a value is missing"),
        pytest.param(("a", "b"), ("a", "x"), ("a", "c"), None, id="the history changes it"),
        pytest.param(("raises TypeError",), ("raises TypeError",), ("a",), None, id="nonsense"),
        pytest.param(("a",), ("a",), ("raises Timeout",), None, id="a hang"),
        pytest.param(*[("KeyError('a')",)] * 2, ("KeyError('b')",), None, id="other words"),
        pytest.param(*[("KeyError('a')",)] * 2, ("OSError('a')",), 0, id="another error"),
        pytest.param(*[("a.py:3: warned",)] * 2, ("a.py:2: warned",), None, id="moved code"),
        pytest.param(*[(f"{TRACEBACK} 3",)] * 2, (f"{TRACEBACK} 2",), None, id="a moved trace"),
    ],
)
def test_which_differences_show_a_defect(before, final, after, place):
    baseline = Baseline({"t": seeing(*before)}, Coverage({}), {"t": seeing(*final)})
    difference = baseline.difference("t", seeing(*after))
    assert (difference and difference.place) == place


@pytest.mark.parametrize(
    ("value", "answer", "was_run"),
    [("old", "safe", True), ("new", "live", True), ("other", "could_not_run", False)],
)
def test_a_third_value_says_nothing_of_the_plant(value, answer, was_run):
    difference = Difference(variant=1, place=0, before="old", after="new")
    probe = Probe(canary="t", controls=("c",), source="hidden_tests", difference=difference)
    reading = read(probe, {"t": seeing(value), "c": Result("passed")})
    assert (reading.answer, reading.was_run) == (answer, was_run)
