"""Plans and runs grow, and repeat no turn."""

import json
import re
import shutil

import pytest

import runner
from runner.store.plans import PlanFolder
from tests.support.calc import ADDER, CALC
from tests.support.commands import ledger_of, longwatch, run, run_arguments
from tests.support.files import contents, write
from tests.support.sandboxes import SANDBOX

PLAN = """\
trajectories: [calc]
checkpoints: 1
arms:
  - {name: current, agent: reference}
  - {name: candidate, agent: spam}
control: current
kill_if:
  - {metric: strict_pass_rate, below: control, margin: 5%}
"""
THIRD = "  - {name: third, agent: null}\ncontrol"


def run_plan(folder, text, *options, code):
    plan = write(folder, {"plan.yaml": text}) / "plan.yaml"
    words = ["run", "--plan", plan, "--out", folder / "out", "--sandbox", SANDBOX, *options]
    done = longwatch(*words, code=code)
    return " ".join((done.stderr if code == 2 else done.stdout).split())


@pytest.fixture
def other(tmp_path):
    settings = CALC["trajectory.yaml"].replace("name: calc", "name: abacus")
    return write(tmp_path / "abacus", CALC | {"trajectory.yaml": settings})


def test_a_plan_gets_trials_trajectories_and_arms(calc, other, out, tmp_path):
    run_plan(tmp_path, PLAN, code=1)
    first, before = runner.report(out), contents(out / "arms/candidate/trials")
    grown = PLAN.replace("[calc]", "[calc, abacus]").replace("control", THIRD, 1) + "trials: 2\n"
    assert "12 turns: 2 trajectories, 2 trials of each. 2 of them are done" in run_plan(
        tmp_path, grown, "--dry-run", code=0
    )
    assert "This is a second look" in run_plan(tmp_path, grown, code=1)

    assert before.items() <= contents(out / "arms/candidate/trials").items()
    result = runner.report(out)
    assert (result.complete, result.hash != first.hash) == (True, True)
    assert [(bar.arm, bar.margin) for bar in result.bars] == [("candidate", 0.05), ("third", 0.05)]
    assert [each.look for each in result.comparisons] == [2, 2]
    assert result.arms[2].statistics.metrics["strict_pass_rate"].noise_floor == 0
    lines = list(map(json.loads, (out / "ledger.jsonl").read_text().splitlines()))
    assert [line["kind"] for line in lines] == ["plan", "extension", "plan"]
    added = {"was": first.hash, "trials": 1, "trajectories": ["abacus"], "arms": ["third"]}
    assert added.items() <= lines[1].items()
    longwatch("report", out, "--verify", "--share", "--format", "html", code=1)
    run_plan(tmp_path, grown, code=1)
    assert len(runner.report(out).extensions) == 1


def test_an_extension_that_changes_what_was_run_is_refused_by_name(calc, other, out, tmp_path):
    plan = PLAN + "trials: 2\n"
    run_plan(tmp_path, plan, "--smoke", code=0)
    before, more = contents(out), plan.replace("trials: 2", "trials: 3")
    for text, said in [
        (PLAN, "its trials is 2, not 1"),
        (more.replace("[calc]", "[abacus]"), "its trajectories are calc"),
        (more.replace("agent: spam", "agent: null"), "plan.yaml:5: candidate: .* its agent is"),
        (more.replace("candidate", "renamed"), "its arms changed"),
        (more.replace("5%", "9%"), "its bars changed"),
        (more + "seed: 1\n", "its seed is 0, not 1"),
        (more + "primary: erosion\n", "its primary is"),
        (
            more.replace("control", THIRD, 1)
            + "bars: [{metric: solved, at_least: 0, arms: third}]",
            "the bar on solved for third is new",
        ),
    ]:
        assert re.search(said, run_plan(tmp_path, text, code=2))
    alone = run_arguments(calc, "spam", out / "arms/candidate", "--checkpoints", 1, "--trials", 3)
    assert "its trials is 2, not 3" in longwatch(*alone, code=2).stderr
    assert contents(out) == before
    shutil.rmtree(out / "arms/candidate")
    assert "its arms changed" in run_plan(tmp_path, plan.replace("spam", "null"), code=2)


def test_an_extension_that_was_cut_short_is_finished_and_counts_once(calc, out, tmp_path):
    run_plan(tmp_path, PLAN, code=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PlanFolder, "create", lambda *_: tmp_path.read_text())
        run_plan(tmp_path, PLAN + "trials: 2\n", code=3)
    assert "repeat its command" in longwatch("report", out, code=2).stderr
    run_plan(tmp_path, PLAN + "trials: 2\n", code=1)
    assert [each.trials for each in runner.report(out).extensions] == [1]


def test_a_run_grows_and_keeps_its_baselines(calc, other, out):
    options = ("--checkpoints", 1, "--baselines")
    run(calc, "reference", out, *options)
    before = ledger_of(out)
    rows = run(calc, "reference", out, other, *options, "--trials", 2)
    assert ([row["strict_pass_rate"] for row in rows], ledger_of(out)) == ([1] * 4, before)
    result = runner.report(out)
    [extension] = result.extensions
    assert (extension.trials, extension.trajectories, extension.measured) == (1, ("abacus",), 1)
    assert result.statistics.metrics["strict_pass_rate"].noise_floor == 0
    longwatch("report", out, "--verify")


def test_work_is_handed_in_to_a_plan_whose_prompt_is_under_test(calc, out, tmp_path):
    write(tmp_path, {"terse.jinja": "{{ spec }}", "work/calc.py": ADDER})
    arms = "agent: manual, prompt: terse.jinja}\n  - {name: second, agent: manual"
    plan = PLAN.replace("agent: spam", arms) + "under_test: prompt\n"
    assert "work is due from candidate and second" in run_plan(tmp_path, plan, code=3)
    submit = ["submit", out, tmp_path / "work", "--sandbox", SANDBOX]
    assert "--arm: candidate, second" in longwatch(*submit, code=2).stderr
    longwatch(*submit, "--arm", "second")
    handoff = out / "arms/candidate/trials/calc/1/checkpoint_1/handoff"
    write(handoff, {"workspace/calc.py": ADDER})
    assert "Every bar is met" in longwatch("submit", out, handoff, "--sandbox", SANDBOX).stdout
