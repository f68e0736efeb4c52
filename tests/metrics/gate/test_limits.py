import shutil
from itertools import pairwise

import pytest

from metrics.gate.checking import GateRequest, run_gate
from tests.support.commands import longwatch
from tests.support.gates import TWIN, branch_of, gate, steps, violated
from tests.support.repositories import Repo, tangle, tidy
from trajectories.loading import LIBRARY

CSHARP = (
    "class A { int F(int x) {\n" + "".join(f"if (x == {n}) x++;\n" for n in range(99)) + "} }\n"
)


@pytest.fixture
def branch(tmp_path):
    return branch_of(tmp_path / "repo")


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        (None, 10, None),
        (None, 11, "over-threshold"),
        (10, 11, "over-threshold"),
        (11, 14, None),
        (11, 15, "more-complex"),
        (50, 60, None),
        (50, 61, "more-complex"),
        (200, 215, None),
        (200, 216, "more-complex"),
        (40, 30, None),
    ],
)
def test_by_default_a_function_may_neither_cross_the_threshold_nor_leap(
    before, after, rule, tmp_path
):
    repo = branch_of(tmp_path, {"c.py": tangle("f", before - 1)} if before else {})
    repo.commit({"c.py": tangle("f", after - 1)})
    assert violated(gate(repo, code=int(bool(rule)))) == ([(rule, "f")] if rule else [])


def test_a_tangle_that_is_renamed_or_cut_up_is_not_new_and_pays_for_no_more(tmp_path):
    repo = branch_of(tmp_path, {"c.py": tangle("big", 40)})
    repo.commit({"c.py": None, "d.py": tangle("other", 42).replace("x", "y")})
    gate(repo, code=0)
    parts = tangle("first", 15) + tangle("second", 22).replace("+=", "-=")
    repo.commit({"d.py": parts})
    gate(repo, code=0)
    repo.commit({"d.py": parts + tangle("third", 24).replace("+=", "*=")})
    assert violated(gate(repo, code=1)) == [("over-threshold", "third")]


@pytest.mark.parametrize(("lines", "code"), [(25, 0), (26, 1)])
def test_a_large_copy_is_named_once_and_not_its_original(lines, code, tmp_path):
    repo = branch_of(tmp_path, {"c.py": steps("original", lines)})
    repo.commit({"c.py": steps("original", lines) + steps("copy", lines)})
    result = gate(repo, code=code)
    assert violated(result) == [("new-clone", "copy")] * code
    assert all("26 lines repeat c.py:1" in each["reason"] for each in result["violations"])


def test_a_copied_file_of_small_functions_is_one_large_clone(tmp_path):
    code = "".join(steps(f"f{n}", n) for n in range(4, 10))
    repo = branch_of(tmp_path, {"c.py": code})
    repo.commit({"d.py": code})
    [found] = gate(repo, code=1)["violations"]
    assert (found["path"], found["line"], found["last_line"]) == ("d.py", 1, 39)


def test_an_old_clone_may_move_and_be_edited_in_all_its_copies(tmp_path):
    repo = branch_of(tmp_path, {"c.py": steps("one", 40), "d.py": steps("two", 40)})
    repo.commit({"c.py": steps("one", 42), "d.py": None, "e/d.py": steps("two", 42)})
    assert gate(repo, code=0)["violations"] == []


def test_each_step_of_the_bolted_on_replay_that_tangles_fails_and_the_reference_passes(tmp_path):
    def verdicts(folder):
        repo = Repo(tmp_path / folder.name)
        commits = [repo.commit()]
        for step in sorted(folder.glob("checkpoint_?")):
            shutil.copytree(step, repo.path, dirs_exist_ok=True)
            commits.append(repo.commit())
        ends = (GateRequest(repo.path, base, head=head) for base, head in pairwise(commits))
        return [run_gate(request).verdict for request in ends]

    assert verdicts(LIBRARY / "tally/replays/bolted-on") == ["passed", *["failed"] * 5]
    assert verdicts(LIBRARY / "tally/solutions") == ["passed"] * 6


def test_stated_limits_take_the_defaults_place_and_name_what_got_worse(branch):
    branch.commit({"a.py": tidy(20), "c.py": tangle("renamed")})
    assert gate(branch, "--max-eroded-mass-rise", 0, code=0)["functions"] == []
    branch.commit({"b.py": tangle("growing", 16) + TWIN + "def f(a):\n    go(a == True)\n"})
    result = gate(branch, "--max-eroded-mass-rise", 5, "--max-verbosity-rise", 0.5, code=1)
    assert [(each["function"], each["kind"]) for each in result["functions"]] == [
        ("growing", "erosion"),
        ("f", "verbosity"),
    ]
    verdicts = [check["verdict"] for check in result["checks"]]
    assert verdicts == ["no_limit", "failed", "passed", "no_limit"]
    gate(branch, "--max-eroded-mass-rise", 29, code=0)
    gate(branch, code=1)


def test_a_new_layout_is_no_wear(branch):
    branch.commit({"a.py": tangle("old").replace(": x", ":\n        x") + tidy(20)})
    assert gate(branch, "--max-eroded-mass-rise", 0, code=0)["functions"] == []


def test_the_gate_never_passes_what_it_cannot_read_and_warns_of_what_was_hidden(branch):
    branch.commit({"b.py": "# @generated\n" + tangle("growing", 11) + TWIN})
    assert gate(branch, "--max-erosion-rise", 1, code=0)["set_aside"] == ["b.py"]
    branch.commit({"a.py": "def (:\n"})
    assert "a.py" in gate(branch, "--max-erosion-rise", 1, code=3)["reason"]
    assert "a.py" in gate(branch, code=3)["reason"]
    branch.commit({"a.py": tangle("old") + "def f(a)\n    go(a)\n"})
    assert "a.py (syntax error at line 12)" in gate(branch, code=3)["reason"]


def test_a_file_that_was_already_broken_stops_neither_other_work_nor_its_repair(tmp_path):
    repo = branch_of(tmp_path, {"c.py": tangle("broken", 20) + "def (:\n"})
    repo.commit({"d.py": "x = 1\n"})
    gate(repo, code=0)
    repo.commit({"c.py": tangle("broken", 20)})
    gate(repo, code=0)


def test_a_line_that_the_grammar_lacks_hides_no_tangle(branch):
    branch.commit({"c.py": 'def banner(title):\n    return f"{title:=^40}"\n'})
    assert [each["line"] for each in gate(branch, code=0)["unparsed"]] == [2]
    branch.commit({"c.py": tangle("banner", 13) + '    return f"{x:=^40}"\n'})
    assert violated(gate(branch, code=1)) == [("over-threshold", "banner")]


def test_a_broken_clone_cannot_pay_for_a_new_finding(tmp_path):
    repo = branch_of(tmp_path, {"c.py": steps("one", 9), "d.py": steps("two", 9)})
    broken = steps("two", 9).replace("a = a.b\n", "if a\n")
    repo.commit({"d.py": broken + "go(a == True)\n"})
    assert "may hide wear" in gate(repo, "--max-verbosity-rise", 0, code=3)["reason"]


def test_a_change_in_another_language_is_not_within_the_limits(branch):
    branch.commit({"tool.sh": "echo 1\n" * 50})
    assert "50 new lines of Shell" in " ".join(longwatch("gate", branch.path).stdout.split())
    branch.commit({"A.cs": CSHARP})
    result = gate(branch, "--max-eroded-mass-rise", 0, code=3)
    assert result["other_languages"][0] == {"language": "C#", "files": 1, "lines": 101}
    assert "in C#, which Longwatch does not read" in gate(branch, code=3)["reason"]
    gate(branch, "--exclude", "*.cs", code=0)
