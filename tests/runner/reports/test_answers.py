"""What a report says first, and what the terminal leaves for later."""

import re
import shlex

import pytest
from matplotlib.backends.backend_svg import RendererSVG

from runner.reports.charts import Mark
from runner.reports.document import Text
from runner.reports.figures import bounds, figure
from runner.reports.render.drawing import canvas, labels
from runner.reports.terms import Glossary
from runner.reports.views.failing_tests import in_words, without_passes
from tests.support import built_runs
from tests.support.built_runs import solved, steps
from tests.support.commands import longwatch, report
from tests.support.files import write
from tests.support.ledgers import build_run
from tests.support.repositories import tangle
from tests.support.sandboxes import SANDBOX

KNOT = {2: {"calc.py": tangle()}}


def said(*words, code=0):
    return " ".join(longwatch(*words, code=code).stdout.split())


@pytest.mark.parametrize(
    ("trial", "answer"),
    [
        (steps("ff", "ff ff"), "The agent passed none of the tests."),
        (steps("pff", "pff fff"), "The agent failed most of the tests."),
        (
            steps("pff", "pff fff", files=KNOT),
            "The agent failed most of the tests, and its code decayed.",
        ),
        (solved(2, files=KNOT), "The code decayed."),
        (solved(2), "The code shows no clear decay."),
        (
            steps("ppp", "ppf ppp"),
            "The code shows no clear decay, but in the end the agent fails 1 test that it "
            "once passed.",
        ),
        (solved(1), "The agent passed 100% of the tests on average, and solved 1 of 1 checkpoint."),
    ],
)
def test_the_headline_never_calls_a_failed_job_tidy(out, trial, answer):
    page = longwatch("report", build_run(out, {"calc": [trial]}), "--format=html").stdout
    assert f"<h1>{answer}</h1>" in page


@pytest.mark.parametrize(
    ("count", "certainty"),
    [
        (1, "This is weak evidence, from only 1 trajectory, tried twice, and says little"),
        (3, "weak evidence, from only 3 trajectories, tried twice each: on similar tasks"),
        (6, "This rests on 6 trajectories, tried twice each: on similar tasks, the pass rate is"),
    ],
)
def test_one_sentence_says_how_sure_that_is(out, count, certainty):
    trials = {f"t{n}": [steps("pff", "pff fff")] * 2 for n in range(count)}
    assert certainty in said("report", build_run(out, trials))


def test_the_terminal_gives_the_answer_one_table_and_a_command_that_works(out, tmp_path):
    built_runs.eight_problems(out)
    short, whole = (longwatch("report", out, *more).stdout for more in ((), ("--details",)))
    assert (short.count("─\n"), whole.count("─\n") > 16) == (1, True)
    assert len(short.splitlines()) < 45
    longwatch(*shlex.split(short.splitlines()[-1])[1:], cwd=tmp_path)
    assert "worst first" in (tmp_path / "report.html").read_text()
    assert str(out) not in longwatch("report", out, "--share").stdout


def test_a_trajectory_shows_its_worst_trial_and_a_gap_comes_last(out):
    trials = {
        "unknown": [steps(None, None)] * 2,
        "steady": [solved(2), solved(2)],
        "unsteady": [solved(2), steps("ppp", "ppp fff")],
    }
    standings = report(build_run(out, trials))["standings"]
    assert (standings[0]["trajectory"], standings[0]["trial"]) == ("unsteady", 2)
    assert standings[-1]["reasons"] == ["checkpoint 1 was not measured: the grader failed"]
    shown = said("report", out, code=3)
    assert shown.index("unsteady, trial 2 75%") < shown.index("unknown, trial 1 -")
    assert "unsteady, trial 1" not in shown
    assert "repeat the `longwatch run` command" in shown
    assert "Warning: There is no result for 4 of its 12 checkpoints" in shown


def test_a_warning_of_many_trajectories_stands_once(out):
    other = {1: {"calc.py": "print(1)\n", "a.rb": "puts 1\n"}}
    build_run(out, {f"t{n}": [solved(1, files=other)] for n in range(6)})
    for share in ((), ("--share",)):
        shown = said("report", out, *share)
        assert shown.count("has source in Ruby") == 1
        assert "The same holds for t1, t2, t3 and 2 more." in shown


def test_after_a_hand_in_the_next_step_is_all_that_is_said(calc, out, tmp_path):
    begun = longwatch("run", calc, "--agent=manual", "--out", out, "--sandbox", SANDBOX, code=3)
    work = write(tmp_path / "work", {"calc.py": "print(5)\n"})
    done = longwatch("submit", out, work, "--sandbox", SANDBOX)
    for each, number in ((begun, 1), (done, 2)):
        *_, task, _, command = lines = each.stdout.splitlines()
        assert task.endswith(f"checkpoint_{number}/handoff")
        assert (command.strip(), len(lines) <= 15) == (f"longwatch submit {out}", True)
        assert not [word for word in ("not measured", "Warning") if word in each.output]


@pytest.mark.parametrize(
    ("form", "shown"), [(".1f", "0.0"), ("+.1f", "+0.0"), (".1%", "0.0%"), ("+,.0f", "+0")]
)
def test_what_rounds_to_zero_has_no_minus(form, shown):
    assert (figure(-1e-6, form), bounds(-0.0, -1e-9, form)) == (shown, f"{shown} to {shown}")


def test_names_in_a_chart_stay_apart():
    assert labels(["short", "a-long-name-with-one-end"], 13) == ["short", "a-long…ne-end"]
    alike = [f"the-same-start-{middle}-and-the-same-end" for middle in "ab"]
    assert labels(alike, 13) == ["1. the…me-end", "2. the…me-end"]


def test_only_a_bare_exception_is_put_in_words():
    assert in_words("KeyError\n") == "The test ended in KeyError, with no message."
    assert in_words("KeyError: 'a'") == "KeyError: 'a'"


def test_output_keeps_what_tells_of_a_failure():
    passes = ["a.py::t PASSED", "PASSED a.py::t", "..F. [ 50%]", "--- PASS: T (0s)", "  ✓ adds"]
    failures = ["FAILED a.py::t - assert 'PASSED' == 1", "E   assert 1", "--- FAIL: T", "not ok 2"]
    assert list(without_passes([*passes, *failures])) == failures


def test_a_term_is_explained_once_and_not_for_a_name_that_ends_in_it():
    glossary, texts = Glossary(), ("drop-guard", "No guard ran.", "Two guards ran.")
    found = [[term.name for term in glossary.first_in(Text(each))] for each in texts]
    assert found == [[], ["guard"], []]


def test_a_mark_keeps_its_shape_whatever_that_is_hashed_to(monkeypatch):
    monkeypatch.setattr(RendererSVG, "_make_id", lambda _, kind, content: f"{kind}0123456789")
    with canvas("title", 100) as drawing:
        drawing.marks([Mark(n, n, "says", "link") for n in range(20)])
    used = set(re.findall(r'xlink:href="#([^"]+)"', drawing.svg))
    assert "C0_0_0123456789" in used
    assert used <= set(re.findall(r' id="([^"]+)"', drawing.svg))
