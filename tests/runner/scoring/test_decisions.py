"""Groups, next steps, second looks and rules that ask for confidence, on built ledgers."""

import json

import pytest

import runner
from runner.scoring.groups import groups_of
from runner.scoring.phases import phase_of
from runner.store.config import SetUpConfig
from runner.store.folders import RunFolder
from tests.support.commands import longwatch
from tests.support.ledgers import Step, bar, build_plan, build_run

# Against "fff", Student's p-value for these is 0.025, and the exact test's 0.031.
UNEVEN = ["pff"] * 4 + ["ppp"] * 2


def tasks(words, cost=None):
    return {f"task{number}": [[Step(word, cost=cost)]] for number, word in enumerate(words)}


def text(*words, code=0):
    return " ".join(longwatch(*words, code=code).stdout.split())


def extend(path, trials=1):
    """Make a stored run one that had half of its trials at first."""
    folder = RunFolder(path)
    now = folder.manifest()
    config = now.config.model_copy(update={"trials": trials})
    folder.create(now.model_copy(update={"config": config, "config_hash": config.digest}))
    folder.begin(now)


def test_groups_overlap_where_the_middle_arm_separates_from_neither():
    merits = {"low": 0, "middle": 1, "high": 2, "top": 3}
    apart = [{"low", "high"}, {"top", "low"}, {"top", "middle"}, {"top", "high"}]
    assert groups_of(merits, apart) == [["top"], ["middle", "high"], ["low", "middle"]]
    assert groups_of(merits, []) == [list(merits)]


@pytest.mark.parametrize("form", ["table", "md", "html", "csv"])
def test_three_stored_runs_come_in_groups(tmp_path, form):
    words = {"weak": ["fff"] * 6, "good": ["ppp"] * 6, "fine": ["ppf"] + ["ppp"] * 5}
    runs = [build_run(tmp_path / name, tasks(own)) for name, own in words.items()]
    ranking = runner.compare(*runs, share=True)
    assert (ranking.groups, len(ranking.comparisons)) == ([["good", "fine"], ["weak"]], 3)
    expected = "good,fine,strict_pass_rate" if form == "csv" else "best first: good, fine; weak."
    assert expected in text("compare", *runs, "--format", form)


def test_a_run_that_cannot_be_compared_is_named(tmp_path):
    runs = [build_run(tmp_path / name, tasks("p")) for name in ("a", "b")]
    odd = build_run(tmp_path / "odd", tasks("p"), agent_timeout=5.0)
    assert "odd: These runs cannot be compared" in longwatch("compare", *runs, odd, code=2).stderr
    assert "two runs or more" in longwatch("compare", odd, code=2).stderr


def test_one_tie_gets_a_next_step_with_its_cost_and_its_command(tmp_path):
    a = build_run(tmp_path / "a", tasks(["ppp"] * 6, cost=2), scripted=False)
    b = build_run(tmp_path / "b", tasks(["ppp"] + ["pff"] * 5, cost=3), scripted=False)
    comparison = runner.compare(a, b)
    step = comparison.next_step
    assert "do not tie, and there are 5" in comparison.differences[0].reason
    assert (step.more_trajectories, step.turns, step.cost) == (1, 2, 5)
    assert f"--trials 1 --out {b}" in step.commands[1]
    assert "would likely settle it: 2 turns, about $5.00" in text("compare", a, b)
    assert "a is better on dollars a checkpoint" in text("compare", a, b)
    assert str(tmp_path) not in runner.compare(a, b, share=True).model_dump_json()
    assert "They tie on every trajectory" in runner.compare(a, a).next_step.advice


def test_a_second_look_takes_stronger_evidence(tmp_path):
    def stored(name, words):
        return build_run(tmp_path / name, {key: own * 2 for key, own in tasks(words).items()})

    uneven, clear, none = stored("a", UNEVEN), stored("b", ["ppp"] * 6), stored("c", ["fff"] * 6)
    assert runner.compare(uneven, none).verdict == "a_better"
    extend(none)
    second = runner.compare(uneven, none)
    assert (second.verdict, second.look, second.level) == ("not_separable", 2, 0.01)
    assert "second look" in second.differences[0].reason
    assert runner.compare(clear, none).verdict == "a_better"


@pytest.mark.parametrize(
    ("words", "plain", "confident"),
    [
        (["ppf", "ppp", "pff", "ppf", "ppf", "pff"], "missed", "passed"),
        (["pff", "fff", "pff", "fff", "pff", "fff"], "missed", "missed"),
        (["fff"], "missed", "not_measured"),
        (["ppp"], "passed", "passed"),
    ],
)
def test_a_confident_kill_rule_needs_its_whole_interval_past_the_level(
    out, words, plain, confident
):
    rule = bar("one", "strict_pass_rate", 0.02, at_least="control")
    rules = [rule.model_copy(update={"kind": "kill rule", "confidently": c}) for c in (False, True)]
    build_plan(out, {"control": tasks(["ppf"] * len(words)), "one": tasks(words)}, rules)
    assert [each.verdict for each in runner.report(out).bars] == [plain, confident]


def test_set_ups_need_no_under_test_and_are_put_in_words(tmp_path):
    ours = SetUpConfig(workspace_files={"AGENTS.md": "1", "x.sh": "1"}, follow_up="Review.")
    theirs = SetUpConfig(workspace_files={"AGENTS.md": "2"}, remove_instructions=True)
    runs = [build_run(tmp_path / n, tasks("p"), set_up=s) for n, s in (("a", ours), ("b", theirs))]
    assert runner.compare(*runs).set_up == [
        "Only a gets x.sh in its workspace.",
        "They get different versions of AGENTS.md in their workspace.",
        "Only b works without the repository's own instruction files.",
        "Only a has a follow-up turn.",
    ]
    assert "x.sh" not in runner.compare(*runs, share=True).model_dump_json()


def test_solve_rates_and_phases(out):
    trial = [Step("pp"), Step("fp pp"), Step("pp pp pf"), Step("pp pp pp fp")]
    build_run(out, {"long": [trial]})
    result = json.loads(longwatch("report", out, "--format=json").stdout)
    rates = [
        result["statistics"]["metrics"][f"{n}solved"]["estimate"]
        for n in ("", "isolated_", "core_")
    ]
    assert rates == [0.25, 0.5, 0.75]
    phases = {
        p["phase"]: p["metrics"]["isolated_pass_rate"]["estimate"]
        for p in result["statistics"]["phases"]
    }
    assert phases == {"start": 1, "early": 1, "mid": 0.5, "final": 0.5}
    assert " ".join(phase_of(n, 7) for n in range(1, 8)) == "start early early mid mid late final"
    assert (phase_of(1, 1), phase_of(3, 2)) == ("start", None)
