import json
import textwrap

import pytest

from runner.plans.plan import Plan
from tests.support.calc import CALC
from tests.support.commands import ledger_of, longwatch, report, run
from tests.support.files import write
from tests.support.sandboxes import SANDBOX
from trajectories import TrajectoryError

PLAN = """\
format: 1
trajectories: [calc]
arms:
  - name: current
    agent: reference
  - name: candidate
    agent: null
control: current
kill_if:
  - {metric: strict_pass_rate, below: control, margin: 5%}
"""


def run_plan(folder, text, *options, code):
    plan = write(folder, {"plan.yaml": text}) / "plan.yaml"
    words = ["run", "--plan", plan, "--out", folder / "out", "--sandbox", SANDBOX, *options]
    return longwatch(*words, code=code)


def as_json(done):
    return json.loads(done.stdout)


def compare(*words, code=0):
    return longwatch("compare", *words, "--format", "json", code=code)


def test_six_trajectories_separate_a_working_arm_and_not_an_arm_from_itself(tmp_path, out):
    for number in range(6):
        settings = CALC["trajectory.yaml"].replace("name: calc", f"name: calc{number}")
        write(tmp_path / f"calc/{number}", CALC | {"trajectory.yaml": settings})
    done = run_plan(tmp_path, PLAN + "checkpoints: 1\n", "--format", "json", "--jobs", 2, code=1)
    result = as_json(done)
    [bar], [comparison] = result["bars"], result["comparisons"]
    assert (bar["arm"], bar["verdict"], bar["estimate"]) == ("candidate", "missed", -1)
    main = comparison["differences"][0]
    assert (main["verdict"], main["p_value"], main["high"] < 0) == ("b_better", 1 / 32, True)
    assert result["arms"][0]["statistics"]["metrics"]["strict_pass_rate"]["noise_floor"] == 0

    itself = as_json(compare(out / "arms/current", out / "baselines/reference"))
    assert {each["verdict"] for each in itself["differences"]} == {"not_separable"}
    assert any("Saturated" in remark for remark in itself["assessment"]["fragile"])
    shown = longwatch("report", out, code=1).stdout
    assert "The plan rules out candidate" in shown
    assert "current is better on strict pass rate" in shown

    begun = json.loads((out / "ledger.jsonl").read_text())
    starts = {
        (name, number): ledger_of(out / "arms" / name, f"calc{number}")[0]
        for name in ("current", "candidate")
        for number in range(6)
    }
    assert begun["hash"] == result["hash"]
    assert begun["at"] < min(start["at"] for start in starts.values())
    assert starts["current", 3]["seed"] == starts["candidate", 3]["seed"]


def test_a_budget_stops_cleanly_a_bar_waits_for_it_and_changed_bars_are_a_new_plan(calc, out):
    plan = PLAN.replace("agent: null", "agent: reference")
    stopped = as_json(
        run_plan(calc.parent, plan + "budget: {turns: 3}", "--format", "json", code=3)
    )
    assert "budget of 3 turns" in stopped["stopped"]
    assert [bar["verdict"] for bar in stopped["bars"]] == ["not_measured"]
    assert "Every bar is met" in run_plan(calc.parent, plan + "budget: {turns: 4}", code=0).stdout
    kinds = [line["kind"] for line in ledger_of(out / "arms/candidate")]
    assert kinds.count("turn") == 2
    assert "its bars changed" in run_plan(calc.parent, plan.replace("5%", "9%"), code=2).stderr


def model_plan(model, more):
    return textwrap.dedent(f"""\
        trajectories: calc
        arms:
          - name: paid
            agent: openai
            model: scripted
            base_url: {model.url}
            key_env: DUMMY_KEY
            prices: {{input: 1000, output: 1000, cache_read: 0, cache_write: 0}}
        """) + textwrap.dedent(more)


def test_a_budget_in_dollars_and_a_dry_run(calc, out, model):
    plan = model_plan(model, "trials: 2\nlimits: {cost_limit: 5}\nbudget: $5.001\n")
    forecast = as_json(run_plan(calc.parent, plan, "--dry-run", "--format", "json", code=0))
    assert (forecast["turns"], forecast["arms"][0]["most_cost"], out.exists()) == (4, 20, False)
    result = as_json(run_plan(calc.parent, plan, "--format", "json", code=3))
    assert "has no room" in result["stopped"]
    rows = report(out / "arms/paid")["checkpoints"]
    assert [row["status"] for row in rows] == ["graded", *["not_measured"] * 3]
    assert result["arms"][0]["billed_cost"] == rows[0]["cost"] > 0


def test_a_failed_smoke_test_stops_before_the_rest(calc, out):
    plan = PLAN.replace("agent: null", "agent: 'command:no-such-program'")
    assert "smoke test of candidate failed" in run_plan(calc.parent, plan, code=3).stdout
    assert not (out / "baselines").exists()
    assert report(out / "arms/current")["summary"]["graded"] == 1


def test_a_bar_on_what_was_not_measured_never_passes(calc):
    plan = "trajectories: calc\narms: [{agent: null}]\nbars:\n"
    plan += "- {metric: erosion, at_most: 1}\n- {metric: horizon_50, at_least: 0}\n"
    bars = as_json(run_plan(calc.parent, plan, "--format", "json", code=3))["bars"]
    assert [(bar["arm"], bar["verdict"]) for bar in bars] == [
        ("null", "not_measured"),
        ("null", "passed"),
    ]


def test_another_prompt_is_refused_unless_the_plan_tests_it(calc, out, tmp_path):
    write(tmp_path, {"terse.jinja": "{{ spec }}"})
    plan = PLAN.replace("agent: null", "agent: reference\n    prompt: terse.jinja")
    refusal = run_plan(tmp_path, plan, code=2).stderr
    assert "plan.yaml:6: candidate and current cannot be compared: prompt" in refusal
    run_plan(tmp_path, plan + "under_test: prompt\n", "--smoke", code=0)
    assert as_json(compare(*out.glob("arms/*"), code=3))["under_test"] == "prompt"
    run(calc, "reference", tmp_path / "plain")
    refusal = compare(out / "arms/candidate", tmp_path / "plain", code=2).stderr
    assert "prompt: the template differs" in refusal


def test_few_trajectories_rank_nothing_and_other_limits_or_tests_are_refused(calc, tmp_path):
    run(calc, "reference", tmp_path / "a", "--baselines")
    run(calc, "null", tmp_path / "b")
    main = as_json(compare(tmp_path / "a", tmp_path / "b"))["differences"][0]
    assert (main["estimate"], main["low"], main["verdict"]) == (1, None, "not_separable")
    statistics = report(tmp_path / "a")["statistics"]
    assert statistics["metrics"]["strict_pass_rate"]["noise_floor"] == 0
    assert [(each["amendments"], each["censored"]) for each in statistics["horizons"]] == [
        (1, True)
    ] * 2
    write(calc, {"checkpoint_2.md": "Something else."})
    run(calc, "null", tmp_path / "c", "--agent-timeout", 5)
    refusal = compare(tmp_path / "a", tmp_path / "c", code=2).stderr
    assert "limits: agent_timeout is 3600.0 against 5.0" in refusal
    assert "trajectories: the content of calc differs" in refusal


def test_a_plan_reads_alike_however_it_was_saved(calc):
    clean = Plan.read(write(calc.parent, {"a.yaml": PLAN + "trials: 3\n"}) / "a.yaml")
    text = (PLAN + 'Trials: "3"\n').replace("kill_if", "Kill-If").replace("5%", "'0.05'")
    text = text.replace("strict_pass_rate", "Strict Pass Rate").replace(
        "below: control", "below: Control"
    )
    saved = write(calc.parent, {"b.yaml": text.replace("\n", "\r\n").encode("utf-8-sig")})
    assert Plan.read(saved / "b.yaml").file == clean.file


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("trajectories", "trajectorys", r":2: unknown key 'trajectorys'. Did you mean 'traj"),
        ("[calc]", "[vendor-tests]", r":2: trajectories: .* Did you mean 'vendor-test'"),
        ("reference", "refrence", r":5: agent: .* Did you mean 'reference'"),
        ("strict_pass", "strikt_pass", r":10: metric: .* Did you mean 'strict_pass_rate'\?$"),
        ("control: current", "control: curent", r":8: control: .* Did you mean 'current'"),
        ("below: control", "below: 80", "cannot be 80. Write a share as 0.8 or 80%"),
        ("5%", "'0,05'", "the comma in '0,05' could mean two things"),
        ("name: candidate", "name: Current", "two arms are called"),
        ("format: 1", "trials: 1\nTrials: 2", ":2: 'Trials' is given twice"),
        ("agent: null", "agent: codex\nbudget: 5", "needs `prices` for candidate"),
    ],
)
def test_a_mistake_has_its_line_and_the_nearest_choice(calc, old, new, message):
    with pytest.raises(TrajectoryError, match=message):
        Plan.read(write(calc.parent, {"plan.yaml": PLAN.replace(old, new)}) / "plan.yaml")


def test_flags_that_belong_in_the_file_are_refused(calc, out):
    assert "--trials belongs" in run_plan(calc.parent, PLAN, "--trials", 2, code=2).stderr
    plan = PLAN.replace("agent: null", "agent: spam\n    model: m")
    assert "plan.yaml:6: candidate: `model` has no" in run_plan(calc.parent, plan, code=2).stderr
    assert not out.exists()
