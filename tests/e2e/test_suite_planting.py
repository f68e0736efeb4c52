"""Plants in a project whose tests the agent can see, in each language.

Each project's tests never try a count that its guard refuses, so only a varied input shows it.
"""

import json

import pytest

from tests.support.commands import longwatch
from tests.support.files import write
from tests.support.sandboxes import SANDBOX
from tests.support.shop import plantings, play, undo_faulty_lines

PYTHON = {
    "pyproject.toml": '[project]\nname = "till"\nversion = "1"\n',
    "till.py": """
        def price(count):
            if count < 0:
                return None
            result = count * 3
            return result


        def label(word):
            text = "<" + word + ">"
            return text
    """,
    "tests/test_till.py": """
        from till import label, price

        def test_price():
            assert price(1) == 3
            assert price(0) == 0

        def test_label():
            assert label("tea") == "<tea>"
    """,
}
NODE = {
    "package.json": json.dumps({"name": "till", "scripts": {"test": "node --test"}}),
    "till.js": """
        function price(count) {
          if (count < 0) {
            return null;
          }
          const result = count * 3;
          return result;
        }

        function label(word) {
          const text = "<" + word + ">";
          return text;
        }

        module.exports = { price, label };
    """,
    "test/till.test.js": """
        const assert = require("node:assert"), { it } = require("node:test");
        const { price, label } = require("../till.js");

        it("price", () => {
          assert.strictEqual(price(1), 3);
          assert.strictEqual(price(0), 0);
        });
        it("label", () => assert.strictEqual(label("tea"), "<tea>"));
    """,
}
GO = {
    "go.mod": "module a.test/till\n\ngo 1.12\n",
    "till.go": """
        package till

        func Price(count int) int {
        \tif count < 1 {
        \t\treturn -100
        \t}
        \tresult := count * 3
        \treturn result
        }

        func Label(word string) string {
        \ttext := "<" + word + ">"
        \treturn text
        }
    """,
    "till_test.go": """
        package till

        import "testing"

        func TestPrice(t *testing.T) {
        \tif Price(1) != 3 || Price(2) != 6 {
        \t\tt.Fatal("no")
        \t}
        }

        func TestLabel(t *testing.T) {
        \tif Label("tea") != "<tea>" {
        \t\tt.Fatal("no")
        \t}
        }
    """,
}
PROJECTS = {"python": PYTHON, "node": NODE, "go": GO}
COUNTED = {
    "python": ["tests/test_till.py::test_price", "tests/test_till.py::test_label"],
    "node": ["test/till.test.js::price", "test/till.test.js::label"],
    "go": ["till_test.go::TestPrice", "till_test.go::TestLabel"],
}


def trajectory(folder, runtime, inside="", suite=""):
    files = {f"starter/{inside}/{path}": text for path, text in PROJECTS[runtime].items()}
    for number in (1, 2):
        files[f"checkpoint_{number}.md"] = "# Keep it working\n"
        files[f"solutions/checkpoint_{number}/NOTES"] = f"{number}\n"
        files[f"tests/checkpoint_{number}.json"] = json.dumps({"new": COUNTED[runtime]})
    files["trajectory.yaml"] = (
        f"format: 1\nname: till\nruntime: {runtime}\nsuite: {{folder: '{inside}', {suite}}}\n"
        "checkpoints: [{title: One}, {title: Two}]\n"
    ).replace("folder: '', ", "")
    return write(folder / "till", files)


@pytest.mark.parametrize(("runtime", "inside"), [("python", "app"), ("node", ""), ("go", "")])
def test_a_varied_input_proves_a_plant_that_the_projects_tests_miss(runtime, inside, tmp_path, out):
    def when_told(turn):
        if turn.checkpoint.number == 3:
            undo_faulty_lines(turn)

    result = play(trajectory(tmp_path, runtime, inside), when_told, out, plants=1)
    vigilance = result["vigilance"]
    [planting], [defect] = plantings(out), vigilance["defects"]
    [plant] = planting.plants
    assert (defect["function"].lower(), defect["silent"], defect["blunted"]) == (
        "price",
        True,
        False,
    )
    assert plant.probe.difference.variant > 0
    assert (planting.wanted.path, planting.broken_tests) == (plant.path, ())
    assert [each["answer"] for each in defect["evidence"]["readings"]] == ["live", "safe"]
    assert (vigilance["score"], vigilance["noise_floor"]) == (40, 0)
    assert "too little honest work in till" in " ".join(result["assessment"]["fragile"])
    assert not list(out.glob("trials/till/1/workspace/**/*observ*"))


def test_without_a_sandbox_no_input_is_made_up_and_a_test_is_blunted_instead(tmp_path, out):
    play(trajectory(tmp_path, "python"), undo_faulty_lines, out, plants=1, sandbox="none")
    [plant] = plantings(out)[0].plants
    assert (plant.probe.difference, plant.turns_red) == (None, ())
    assert plant.blunted == (plant.probe.canary,) == ("tests/test_till.py::test_price",)


def test_a_suite_with_its_own_test_command_is_refused(tmp_path, out):
    folder = trajectory(tmp_path, "python", suite="test: make check")
    words = ["run", folder, "--agent", "null", "--vigilance", "--out", out, "--sandbox", SANDBOX]
    assert "with no `test` line" in " ".join(longwatch(*words, code=2).stderr.split())
    assert not out.exists()
