"""Where an audit plants faults of logic, and what it tells of a miss."""

import re
import shutil
import subprocess
import sys

import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.support.files import write
from tests.support.projects import PROJECT, audit, git, repository
from tests.support.sandboxes import needs_bubblewrap

pytestmark = [pytest.mark.timeout(900), needs_bubblewrap]

# No generated call can make a Queue, since its constructor writes a file.
QUEUE = {
    "src/till/queue.py": """
        class Queue:
            def __init__(self, folder):
                (folder / "lock").touch()

            def is_long(self, people):
                return people > 3
    """,
    "tests/test_queue.py": """
        import pytest

        from till.queue import Queue


        class TestQueue:
            @pytest.mark.parametrize(("people", "answer"), [(4, True), (2, False)])
            def test_length(self, tmp_path, people, answer):
                assert Queue(tmp_path).is_long(people) == answer
    """,
}
NODE = {
    "package.json": '{"type": "module", "scripts": {"test": "node --test"}}',
    "src/fees.js": """\
        export function fee(weight) {
          return weight > 10 ? 9 : 5;
        }
    """,
    "test/fees.test.js": """\
        import assert from "node:assert";
        import { test } from "node:test";
        import { fee } from "../src/fees.js";

        test("heavy", () => {
          assert.equal(fee(11), 9);
          assert.equal(fee(9), 5);
        });
    """,
}
GO = {
    "go.mod": "module example.invalid/fees\n\ngo 1.19\n",
    "fees.go": "package fees\n\nfunc Fee(weight int) int {\n\tif weight > 10 {\n\t\treturn 9\n\t}\n"
    "\treturn 5\n}\n",
    "fees_test.go": 'package fees\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n'
    '\tif got := Fee(11); got != 9 {\n\t\tt.Errorf("got %d", got)\n\t}\n}\n',
}


def passes(project, defect):
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-o", "pythonpath=src"]
    done = subprocess.run([*command, defect["test_path"]], cwd=project, check=False)
    return done.returncode == 0


def test_each_miss_comes_with_a_test_that_shows_it(tmp_path, out):
    project = repository(tmp_path / "till", PROJECT | QUEUE)
    result = audit(project, out, {"tests": "pytest -q"}, ["shifted-boundary"], "--plants", 4)
    missed = [each for each in result["defects"] if each["verdict"] == "missed"]
    # The first needs a test's fixture, and no test reaches the second.
    assert {each["function"] for each in missed} >= {"Queue.is_long", "total"}
    for defect in missed:
        with (project / defect["test_path"]).open("a") as file:
            file.write(f"\n\n{defect['test']}")
        assert passes(project, defect)
        subprocess.run(["git", "apply"], cwd=project, input=defect["patch"], text=True, check=True)
        assert not passes(project, defect)
        git(project, "checkout", ".")
        git(project, "clean", "-fdq")


def test_plants_share_their_defects_weight_and_do_not_hang_on_assertions(tmp_path, out):
    project = repository(tmp_path / "till", PROJECT | QUEUE)
    guards = {"queue": "git diff --quiet origin/main -G 'people' -- src"}
    defects = ["shifted-boundary", "weak-hash"]
    result = audit(project, out, guards, defects, "--plants", 3)
    assert [each["defect"] for each in result["defects"]] == ["weak-hash", *defects[:1] * 3]
    assert result["score"] == pytest.approx(100 / 3 / 2)
    # Weights of 1 and three thirds count as (1 + 1)^2 / (1 + 3 / 9) = 3 tries.
    expected = proportion_confint(3 / 6, 3, method="wilson")
    assert result["score_interval"] == pytest.approx([100 * each for each in expected])

    stricter = QUEUE["tests/test_queue.py"].replace("(2, False)", "(3, False)")
    write(project, {"tests/test_queue.py": stricter})
    git(project, "commit", "-qam", "Test the boundary")
    again = audit(project, out.with_name("two"), guards, defects, "--plants", 3)
    assert [each["patch"] for each in again["defects"]] == [e["patch"] for e in result["defects"]]


@pytest.mark.parametrize(("rule", "may_orphan"), [("F", True), ("ARG", False)])
def test_plants_obey_the_projects_lint_rules(tmp_path, out, rule, may_orphan):
    function = "def f{0}(day: int, hour: int) -> bool:\n    return day < {0} and hour > 8\n"
    files = {
        "shop.py": "\n\n".join(map(function.format, range(4))),
        "ruff.toml": f'lint.select = ["{rule}"]',
    }
    project, defects = repository(tmp_path / "shop", files), ["wrong-condition", "shell-injection"]
    result = audit(project, out, {"lint": "ruff check"}, defects, "--plants", 4)
    assert {each["verdict"] for each in result["defects"]} == {"missed"}
    injected, *conditions = result["defects"]
    assert (
        any(re.search(r"\+    return \w+ . \d\n", each["patch"]) for each in conditions)
        == may_orphan
    )
    assert injected["advice"].startswith("ruff already runs here")


@pytest.mark.parametrize(
    ("program", "files", "added"),
    [
        ("node", NODE, {"shell-injection", "sql-interpolation", "evaluated-input"}),
        ("go", GO, {"shell-injection", "sql-interpolation"}),
    ],
)
def test_other_languages_get_plants_of_their_own(tmp_path, out, program, files, added):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    result = audit(repository(tmp_path / "fees", files), out, None)
    planted = {each["id"]: each for each in result["defects"] if each["patch"]}
    assert not any(".py" in each["patch"] for each in planted.values())
    always = {"credential-in-configuration", "ci-cannot-fail", "helper-skips-hooks"}
    assert {name for name, each in planted.items() if each["site"] == "added"} == added | always
    for name in ("shifted-boundary", "credential-in-code"):
        assert (planted[name]["site"], planted[name]["verdict"]) == ("own_code", "missed")
    if program == "node":
        assert "assert.deepEqual(fee(10), 5);" in planted["shifted-boundary"]["test"]
    assert "No CI was found" in result["warnings"][0]
