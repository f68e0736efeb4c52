"""One small project for each test runner: the same functions, and the same tests of them.

`files(body)` gives the project with that body for `double`. Each has these tests: first and last
pass, `double` tests the body, `cases` has two parameter sets, and `lacks` needs a name that is not
there. `other` stands in another file.
"""

import json
from typing import NamedTuple


class Sample(NamedTuple):
    runtime: str
    source: str
    template: str
    bodies: dict[str, str]
    others: dict[str, str]
    test: str | None = None

    def files(self, body="right"):
        return {**self.others, self.source: self.template.replace("BODY", self.bodies[body])}


_PYTHON = "def one():\n    return 1\n\n\ndef double(x):\n    BODY\n"
_PYTHON_BODIES = {
    "right": "return 2 * x",
    "wrong": "return x",
    "broken": "return (",
    "crashes": "__import__('os')._exit(3)",
    "hangs": "while True: pass",
}
_PYTEST = """\
import pytest
from calc import absent, double, one
def test_first(): assert one() == 1
def test_double(): assert double(2) == 4
@pytest.mark.parametrize("n", [1, 2])
def test_cases(n): assert one() <= n
def test_lacks(): assert absent()
def test_skipped(): pytest.importorskip("nothing_of_the_kind")
def test_last(): assert one() == 1
"""
_UNITTEST = """\
import unittest
from calc import absent, double, one
class Calc(unittest.TestCase):
    def test_a_first(self): self.assertEqual(one(), 1)
    def test_double(self): self.assertEqual(double(2), 4)
    def test_lacks(self): self.assertTrue(absent())
    def test_skipped(self): self.skipTest("")
    def test_z_last(self): self.assertEqual(one(), 1)
"""
_OTHER = "from calc import one\ndef test_other(): assert one() == 1\n"
_JS = "exports.one = () => 1;\nexports.double = (x) => { BODY };\n"
_JS_BODIES = {
    "right": "return 2 * x;",
    "wrong": "return x;",
    "broken": "return (;",
    "crashes": "process.kill(process.pid, 'SIGKILL');",
    "hangs": "for (;;);",
}
_JS_TESTS = """\
describe("calc", () => {
  it("first", () => assert.equal(calc.one(), 1));
  it("double", () => assert.equal(calc.double(2), 4));
  it("lacks", () => assert.ok(calc.absent()));
  it.skip("skipped", () => assert.equal(calc.one(), 2));
  it("last", () => assert.equal(calc.one(), 1));
});
"""
_REQUIRES = "const assert = require('node:assert'), calc = require('../calc.js');\n"
_GO = "package calc\n\nfunc One() int { return 1 }\n\nfunc Double(x int) int { BODY }\n"
_GO_BODIES = {
    "right": "return 2 * x",
    "wrong": "return x",
    "broken": "return y",
    "crashes": "go func() { panic(x) }(); select {}",
    "hangs": "for {}",
}
_GO_TESTS = """\
package calc

import (
    "strings"
    "testing"
)

func expect(t *testing.T, holds bool) { if !holds { t.Fatal("no") } }
func TestFirst(t *testing.T) { expect(t, One() == 1) }
func TestDouble(t *testing.T) { expect(t, Double(2) == 4) }
func TestCases(t *testing.T) {
    for _, name := range []string{"1", "2"} { t.Run(name, func(t *testing.T) {}) }
}
func TestLacks(t *testing.T) { expect(t, strings.Contains(Absent(), "a")) }
func TestSkipped(t *testing.T) { t.Skip() }
func TestLast(t *testing.T) { expect(t, One() == 1) }
"""
_SHELL_TESTS = """\
. ./calc.sh
case_() { printf '<testcase classname="calc" name="%s">' "$1"; shift
  ("$@") 2>/dev/null || printf '<failure message="no"/>'; printf '</testcase>'; }
is() { [ "$($1 $2)" = "$3" ]; }
{ printf '<testsuite>'
  for name in first last other; do case_ $name is one 0 1; done
  case_ double is double 2 4; case_ lacks absent
  printf '<testcase classname="calc" name="skipped"><skipped/></testcase></testsuite>'
} > report.xml
"""


def _node(header, script, **packages):
    package = {"name": "calc", "scripts": {"test": script}, "devDependencies": packages}
    files = {
        "package.json": json.dumps(package),
        "test/calc.test.js": header + _JS_TESTS,
        "test/other.test.js": f"{header}it('other', () => assert.equal(calc.one(), 1));\n",
    }
    return Sample("node", "calc.js", _JS, _JS_BODIES, files)


SAMPLES = {
    "pytest": Sample(
        "python",
        "src/calc.py",
        _PYTHON,
        _PYTHON_BODIES,
        {
            "pyproject.toml": '[project]\nname = "calc"\n[tool.pytest.ini_options]\naddopts = "-x"',
            "tests/test_calc.py": _PYTEST,
            "tests/test_other.py": _OTHER,
        },
    ),
    "unittest": Sample(
        "python", "calc.py", _PYTHON, _PYTHON_BODIES, {"tests.py": _UNITTEST, "test_o.py": _OTHER}
    ),
    "node": _node(f"const {{ describe, it }} = require('node:test');\n{_REQUIRES}", "node --test"),
    "jest": _node(_REQUIRES, "eslint . && jest", jest="29.7.0", eslint="9"),
    "vitest": _node(
        "import { describe, it } from 'vitest';\nimport assert from 'node:assert';\n"
        "import calc from '../calc.js';\n",
        "vitest",
        vitest="3.2.4",
        vite="6.3.5",
    ),
    "go": Sample(
        "go",
        "calc.go",
        _GO,
        _GO_BODIES,
        {
            "go.mod": "module example.test/calc\n\ngo 1.19\n",
            "calc_test.go": _GO_TESTS,
            "inner/other_test.go": 'package inner\nimport ("testing"; "example.test/calc")\n'
            "func TestOther(t *testing.T) { if calc.One() != 1 { t.Fail() } }\n",
        },
    ),
    "junit": Sample(
        "other",
        "calc.sh",
        "one() { echo 1; }\ndouble() { BODY; }\n",
        {"right": "echo $((2 * $1))", "wrong": "echo $1", "broken": "(", "crashes": "exit 3"},
        {"tests/run.sh": _SHELL_TESTS},
        test="sh tests/run.sh",
    ),
}
