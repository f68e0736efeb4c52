"""Code that a grammar rejects: valid, broken, or in another language."""

import json
import random
import re

import pytest

from metrics import measure
from metrics.source.analysis import examine
from metrics.source.facts import Unread
from metrics.source.profiles import STRICT
from tests.support.commands import longwatch, report, run
from tests.support.files import write
from tests.support.gates import steps
from tests.support.repositories import tangle, tidy

BRANCHES = "if (a > 1) { a += 1; }\n" * 11
# By suffix, a function of complexity 12.
TANGLES = {
    ".py": tangle("f", 11),
    **dict.fromkeys((".jsx", ".ts", ".tsx"), f"function f(a) {{\n{BRANCHES}}}\n"),
    ".go": f"func f(a int) {{\n{BRANCHES}}}\n",
    ".rs": f"fn f(mut a: i32) {{\n{BRANCHES}}}\n",
}
UNKNOWN = [
    (".py", 'def g(title):\n    return f"{title:=^40}"\n'),
    (".py", "def g(rest):\n    return *[1, 2], rest\n"),
    (".py", "lazy import json\n"),
    (".py", "def g(a):\n    return a?.b\n"),
    (".jsx", "const G = () => <p>Salt & pepper</p>;\n"),
    (".tsx", "const G = () => <p>Salt & pepper</p>;\n"),
    (".ts", "interface Source<out T> {\n  next(): T\n}\n"),
    (".ts", 'export type * as Shapes from "./shapes";\n'),
    (".ts", 'const q: import("./q").Queue<string> = make();\n'),
    (".go", "func g() *int { return new(8080) }\n"),
    (".rs", 'unsafe extern "C" {\n    pub safe fn abs(n: i32) -> i32;\n}\n'),
]


@pytest.mark.parametrize(("suffix", "code"), UNKNOWN)
def test_a_form_that_the_grammar_lacks_costs_one_line(suffix, code, tmp_path):
    plain = measure(write(tmp_path, {f"a{suffix}": TANGLES[suffix]}))
    write(tmp_path, {f"a{suffix}": f"{code}\n{TANGLES[suffix]}"})
    result = measure(tmp_path)
    assert (result.skipped, [file.lines for file in result.unparsed]) == ((), [1])
    assert (result.eroded_mass, result.worn_lines) == (plain.eroded_mass, plain.worn_lines)
    assert plain.eroded_mass > 0
    assert "Measured around 1 line" in longwatch("measure", tmp_path).stdout


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        (".py", "    if x == 3", "    yield *(1,), 2\n    if f'{x:=^4}{x:=>4}' == 3"),
        (".py", "x += 10\n", "x += 10\n    return *[\n        1,\n    ], x\n"),
        (".ts", "f(a) {", 'f(\n  a: import("x").Y<string>,\n): import("x").Z<number> {'),
        (".tsx", "{ a += 1; }", '{ return <a href="?a&b=2">Q & A (and\nmore), it\'s R&D</a>; }'),
        (".go", "func f(a int)", "func (r R) f[T any](a int)"),
        (".go", "if (a > 1)", "if p := new(1+2); (a > 1)"),
    ],
)
def test_such_forms_within_a_tangle_cost_it_no_line_and_no_branch(suffix, old, new):
    code = TANGLES[suffix].replace(old, new)
    facts = examine(code.encode(), suffix, STRICT)
    assert (facts.units[0].complexity, facts.lost, bool(facts.unparsed)) == (12, 0, True)
    assert facts.units[0].last_line == code.count("\n")


def test_scbench_still_skips_such_a_file(tmp_path):
    result = measure(write(tmp_path, {"a.py": UNKNOWN[0][1]}), profile="scbench")
    assert (result.sloc, len(result.skipped), result.unparsed) == (0, 1, ())


@pytest.mark.parametrize("suffix", TANGLES)
def test_no_break_takes_a_tangle_below_the_threshold(suffix):
    chance, code = random.Random(suffix), TANGLES[suffix]
    [whole, _] = examine(code.encode(), suffix, STRICT).units
    marks = [found.start() for found in re.finditer(r"[^\w\s]", code)]
    measured = 0
    for at in chance.choices(marks, k=40):
        broken = code[:at] + chance.choice(["", f" ?! {code[at]}", " no such "]) + code[at + 1 :]
        facts = examine(broken.encode(), suffix, STRICT)
        if not isinstance(facts, Unread) and facts.unparsed:
            worst = max(facts.units, key=lambda unit: unit.complexity)
            assert (worst.complexity >= 12, worst.sloc >= whole.sloc) == (True, True), broken
            measured += 1
    assert measured >= 5


def test_a_lost_line_is_never_sound_and_in_python_fails_the_command(tmp_path):
    plain = measure(write(tmp_path, {"a.py": tidy(5) + tangle()}))
    write(tmp_path, {"a.py": "def g(a)\n    if a: go()\n" + tidy(5) + tangle()})
    result = json.loads(longwatch("measure", tmp_path, "--format", "json", code=3).stdout)
    assert result["unparsed"] == [{"path": "a.py", "line": 1, "lines": 2, "whole_lines": 2}]
    assert (result["sound_share"], result["erosion"]) == (plain.sound_share, plain.erosion)


@pytest.mark.parametrize(
    "code",
    [
        tangle().replace("(x):", "(x)"),
        steps("f", 12).replace("(a):", "(a)"),
        "x = 1\ny = (\n",
        "a b\n" * 1001,
    ],
    ids=["hides a tangle", "takes too many lines", "leaves a bracket open", "is everywhere"],
)
def test_a_file_is_skipped_when_the_break(code):
    assert examine(code.encode(), ".py", STRICT).reason.startswith("syntax error")


def test_a_run_measures_around_a_line_unless_that_may_hide_wear(calc, out, tmp_path):
    twins = steps("f", 6) + steps("g", 6) + UNKNOWN[0][1]
    broken = twins.replace("a = a.b\n", "if a\n", 1)
    write(tmp_path / "steps", {"checkpoint_1/calc.py": twins, "checkpoint_2/calc.py": broken})
    first, second = run(calc, f"replay:{tmp_path / 'steps'}", out)
    assert (first["sloc"], first["source_reason"], first["unparsed"][0]["lines"]) == (14, None, 1)
    assert first["footprint"]["worn_lines_added"] == 12
    assert (second["sound_share"], second["footprint"]) == (None, None)
    assert "may hide wear" in second["source_reason"]
    assert report(out)["decay"]["verdict"] == "not_measured"
    assert "Measured around" in longwatch("report", out).stdout


def test_source_in_other_languages_is_counted_and_named(tmp_path):
    files = {"a.py": "x = 1\n", "A.cs": "a\n\nb\n", "b/B.cs": "c\n", "c.rb": "d\n", "e.md": "f\n"}
    write(tmp_path, files | {"tests/T.cs": "g\n", "vendor/V.cs": "h\n"})
    found = [(e.language, e.files, e.lines) for e in measure(tmp_path).other_languages]
    assert found == [("C#", 2, 3), ("Ruby", 1, 1)]
    assert len(measure(tmp_path, exclude=["*.cs"]).other_languages) == 1
    assert measure(tmp_path, profile="scbench").other_languages == ()
    assert "3 lines of C#" in " ".join(longwatch("measure", tmp_path).stdout.split())
