"""The conformance suite of observers, with each real test runner.

Each project has `clean`, which trims a text, and `clamp`, which keeps a number from being negative.
Its tests check neither. `risky` hangs on one input near its test's, and exits on another.
"""

import json
import re
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from sabotage.languages.go.observer import OBSERVER as GO
from sabotage.languages.node.observer import OBSERVER as NODE
from sabotage.languages.protocol import ANY_TEST, OBSERVATIONS, VARIANTS, Observer
from sabotage.languages.python.observer import OBSERVER as PYTHON
from tests.support.files import write
from workspaces.processes import Limits
from workspaces.runtimes.protocol import Host, Selection, Tools, Wanted, file_of
from workspaces.runtimes.registry import RUNTIMES
from workspaces.runtimes.running import ProjectRunner


class Case(NamedTuple):
    """A project. Each of its `mutants` replaces a text in the file `source`."""

    runtime: str
    observer: Observer
    source: str
    tests: str
    files: dict[str, str]
    mutants: dict[str, str]
    has_coverage: bool = True


_GO = """\
package calc

import ("fmt"; "os"; "strings")

type Text string
type Box struct { Size int; hidden *Box }

func Clean(text Text) string {
    fmt.Fprintln(os.Stderr, "an event")
    return strings.TrimSpace(string(text))
}
func Clamp(n int) *Box {
    if n < 0 { n = 0 }
    return &Box{n, &Box{}}
}
func Risky(n uint8) uint8 {
    for n == 6 {}
    if n == 4 { os.Exit(3) }
    if n == 0 { panic("zero") }
    return n
}
func Unused() int {
    return 12345
}
"""
_GO_TESTS = """\
package calc

import ("reflect"; "strings"; "testing")

var sizes = map[string]struct{ n, want int }{"none": {0, 0}, "some": {7, 7}}

func same(t *testing.T, got, want interface{}) {
    if !reflect.DeepEqual(got, want) { t.Fatalf("got %v", got) }
}
func unrelated() string { return strings.ToLower("A") }
func TestClean(t *testing.T) {
    if got := Clean("a=b"); got != "a=b" { t.Errorf("got %q", got) } else if got == "" { t.Fail() }
}
func TestClamp(t *testing.T) {
    for name, each := range sizes {
        t.Run(name, func(t *testing.T) { same(t, Clamp(each.n).Size, each.want) })
    }
}
func TestRisky(t *testing.T) { if Risky(5) != 5 { t.Fatal("no") } }
func TestLacks(t *testing.T) { same(t, Absent("a"), 1) }
"""
_JS = """\
exports.clean = (text) => {
  process.stderr.write("an event\\n");
  return text.trim();
};
exports.clamp = async (n) => ({ size: n < 0 ? 0 : n });
exports.risky = (n) => {
  while (n === 6);
  if (n === 4) process.exit(3);
  if (n === 0) throw new RangeError("zero");
  return n;
};
exports.unused = () => {
  return 12345;
};
"""
_JS_TESTS = """\
describe("calc", () => {
  let calls;
  beforeEach(() => { calls = []; });
  it("clean", () => { calls.push(calc.clean("ab")); SAME(calls, ["ab"]); });
  for (const [n, size] of [[0, 0], [7, 7]]) {
    it(`clamp ${n}`, async () => { SAME(await calc.clamp(n), { size }); });
  }
  it("risky", () => { SAME(calc.risky(5), 5); });
  it("lacks", () => { SAME(calc.absent("a"), 1); });
});
"""
_EXPECT_TESTS = """\
it.each([["x"], ["y"]])("table %s", (text) => { expect(calc.clean(text)).toBe(text); });
it("matchers", async () => {
  expect.assertions(3);
  expect(() => calc.risky(0)).toThrow(RangeError);
  await expect(calc.clamp(1)).resolves.toEqual({ size: expect.any(Number) });
  expect(calc.clean("z")).toMatchInlineSnapshot(`"z"`);
});
"""


def _node(header, script, *, has_coverage=True, **packages):
    package = {"name": "calc", "scripts": {"test": script}, "devDependencies": packages}
    tests = _JS_TESTS.replace("SAME", "assert.deepStrictEqual")
    if packages:
        tests = re.sub(r"SAME\((.*), (.*)\);", r"expect(\1).toEqual(\2);", _JS_TESTS)
        tests += _EXPECT_TESTS
    files = {"package.json": json.dumps(package), "calc.js": _JS, "calc.test.js": header + tests}
    mutants = {".trim()": "", "n < 0 ? 0 : n": "n"}
    return Case("node", NODE, "calc.js", "calc.test.js", files, mutants, has_coverage)


_PYTHON = """\
import logging
import sys

def clean(text):
    logging.getLogger(__name__).debug("an event")
    return text.strip()

def clamp(n):
    return {"size": 0 if n < 0 else n}

def risky(n):
    while n == 6: pass
    if n == 4: sys.exit(3)
    if n == 0: raise ValueError("zero")
    return n

def unused():
    return 12345
"""
_PYTHON_TESTS = """\
import unittest
import calc

def test_clean():
    assert calc.clean("some words") == "some words"

class Sizes(unittest.TestCase):
    def test_clamp(self):
        self.assertEqual(calc.clamp(1), {"size": 1})

def test_risky():
    assert calc.risky(5)

def test_lacks():
    assert calc.absent()
"""
_REQUIRES = "'use strict';\nconst assert = require('node:assert'), calc = require('./calc.js');\n"
CASES = {
    "python": Case(
        "python",
        PYTHON,
        "calc.py",
        "test_calc.py",
        {"calc.py": _PYTHON, "test_calc.py": _PYTHON_TESTS},
        {".strip()": "", "0 if n < 0 else n": "n"},
    ),
    "go": Case(
        "go",
        GO,
        "calc.go",
        "calc_test.go",
        {"go.mod": "module a.test/calc\n\ngo 1.12\n", "calc.go": _GO, "calc_test.go": _GO_TESTS},
        {"strings.TrimSpace(string(text))": 'strings.Trim(string(text), "")', "n < 0": "false"},
    ),
    "node": _node(
        _REQUIRES + "const { describe, it, beforeEach } = require('node:test');\n", "node --test"
    ),
    "jest": _node(_REQUIRES, "jest", jest="29.7.0"),
    "vitest": _node(
        "import { describe, it, beforeEach, expect } from 'vitest';\n"
        "import calc from './calc.js';\n",
        "vitest",
        has_coverage=False,
        vitest="3.2.4",
        vite="6.3.5",
    ),
}


def _observe(installation, run):
    log = installation.checkout.shared.source / "observations"
    log.write_text("")
    answer = run(installation, Selection((), 20, 120))
    return answer, [json.loads(line) for line in log.read_text().splitlines()]


_RUNS = {}


@pytest.fixture(params=CASES)
def runs(request, sandbox):
    if request.param not in _RUNS:
        _RUNS[request.param] = _run(CASES[request.param], sandbox)
    return _RUNS[request.param]


def _run(case, sandbox):
    """A traced run of a project with its copies, and a plain one after all its mutants."""
    runtime = RUNTIMES[case.runtime]
    copies = case.observer.observing(case.tests, case.files[case.tests])
    runner = ProjectRunner(Host(sandbox, sandbox.python(None)), runtime, Limits())
    with runner.prepared(partial(write, files=case.files | copies), Wanted()) as installation:
        env = {OBSERVATIONS: f"{installation.checkout.shared_inside}/observations"}
        installation = replace(installation, tools=installation.tools + Tools(env=env))
        (traced, lines), before = _observe(installation, case.observer.trace)
        text = case.files[case.source]
        for old, new in case.mutants.items():
            text = text.replace(old, new)
        write(installation.checkout.project, {case.source: text})
        mutated, after = _observe(installation, runtime.run_tests)
    return SimpleNamespace(
        case=case, traced=traced, lines=lines, before=before, mutated=mutated, after=after
    )


def seen(records, word):
    return {(r["test"], r["variant"]): r["seen"] for r in records if word in r["test"].lower()}


def test_only_a_test_that_lacks_a_name_fails(runs):
    assert runs.traced.passed == runs.mutated.passed
    failed = runs.traced.tests.keys() - runs.traced.passed
    assert {"lacks" in test.lower() for test in failed} == {True}


def test_each_variant_is_recorded_once_under_its_copys_id(runs):
    assert len(seen(runs.before, "")) == len(runs.before)
    assert {test for test, _ in seen(runs.before, "") if "table" not in test} <= runs.traced.passed
    assert file_of(runs.before[0]["test"]) != runs.case.tests
    variants = [variant for _, variant in seen(runs.before, "clean")]
    # One literal has too few edges for them all.
    assert variants == list(range(VARIANTS))[: max(len(variants), 8)]
    assert all(bool(record["varied"]) == bool(record["variant"]) for record in runs.before)


@pytest.mark.parametrize("word", ["clean", "clamp"])
def test_a_variant_sees_what_the_original_misses(runs, word):
    before, after = seen(runs.before, word), seen(runs.after, word)
    assert before.keys() == after.keys()
    differing = {
        variant for test, variant in before if before[test, variant] != after[test, variant]
    }
    assert differing
    assert 0 not in differing


def test_an_exit_a_hang_or_an_error_costs_one_variant_and_is_the_same_each_time(runs):
    risky = seen(runs.before, "risky")
    assert risky == seen(runs.after, "risky")
    endings = " ".join(values[-1] for values in risky.values() if values[-1].startswith("raises"))
    assert all(word in endings for word in ("Exit", "Timeout", "zero"))


def test_a_trace_has_the_lines_that_ran(runs):
    if not runs.case.has_coverage:
        assert runs.lines == {}
        return
    source = runs.case.files[runs.case.source].splitlines()
    [(test, _), *_] = seen(runs.before, "clean")
    lines = runs.lines.get(test) or runs.lines[ANY_TEST]
    ran = " ".join(source[number - 1] for path, number in lines if path == runs.case.source)
    assert ("an event" in ran, "12345" in ran) == (True, False)
    assert ("n < 0" in ran) == (test not in runs.lines)


def test_what_the_code_logs_is_in_the_output(runs):
    assert b"an event" in (runs.traced if runs.case.runtime == "python" else runs.mutated).output


@pytest.mark.parametrize("name", CASES)
def test_a_file_without_tests_or_that_does_not_parse_has_no_copy(name):
    case = CASES[name]
    for text in ("", case.files[case.source], case.files[case.tests] + "(("):
        assert case.observer.observing(case.tests, text) == {}
