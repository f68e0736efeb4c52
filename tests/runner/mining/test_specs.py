"""What a mined spec gives, and what it keeps out."""

import pytest

from runner.mining.commits import Commit, cuts
from runner.mining.needs import Novelties
from runner.mining.suite_index import SuiteIndex
from runner.mining.wishes import without_references


@pytest.mark.parametrize(
    "text",
    [
        "Fix it (#123)",
        "Fix it ([#12](https://forge.test/a/b/pull/12))",
        "Fix it ([1a2b3c4](https://forge.test/a/b/commit/1a2b3c4))",
        "Fix it {issue}`26` {pr}`36`",
        "Fix it :pr:`36`",
        "Fix it (issue782, pr783)",
        "Fix it, closes a/b#9",
        "Fix it https://forge.test/a/b/issues/4",
        "Fix it in commit 0123456789abcdef0123456789abcdef01234567",
        "Fix it (GH-7)",
    ],
)
def test_references_are_taken_out(text):
    assert without_references(text) == "Fix it"


@pytest.mark.parametrize("text", ["Take `#123456` as a colour", "defaced 1234567", "call f()"])
def test_what_only_looks_like_one_stays(text):
    assert without_references(text) == text


CASES = {
    "python": (
        ("a.py", "class A:\n    def __init__(self, x): pass\n"),
        "class A:\n    def __init__(self, x, *, hidden=False):\n        self.unused = 1\n"
        "def _mask(): return f'No such thing {x!r}.'\ndef other(): return 'other words here'\n",
        "test_a.py",
        "from a import _mask, make\n@fixture\ndef thing(): return make(hidden=True)\n"
        "def test_open(thing): assert 'No such thing' in thing\ndef test_shut(): assert _mask()\n",
        ("test_open[1]", "test_shut", "def __init__(self, x, *, hidden=False)"),
    ),
    "go": (
        ("a.go", "package a\ntype A struct {\n}\n"),
        "package a\ntype A struct {\n}\nvar value = 1\n"
        'func mask() string { return "No such thing %q" }\n'
        "func (a *A) Hide(name string) error { return nil }\n",
        "a_test.go",
        'package a\nfunc TestOpen(t *T) { value := a.Hide("No such thing"); t.Log(value) }\n'
        "func TestShut(t *T) { mask() }\n",
        ("TestOpen[x]", "TestShut", "func (a *A) Hide(name string) error"),
    ),
    "typescript": (
        ("a.ts", "export function make(x: number) {}\n"),
        "export function make(x: number, hidden?: boolean) {}\n"
        "export const _mask = () => `No such thing ${x}`;\n",
        "a.test.ts",
        "describe('a', () => {\n"
        "  it('is open', () => expect(make(1, true)).toBe('No such thing'));\n"
        "  it('is shut', () => _mask());\n});\n",
        ("a > is open", "a > is shut", "function make(x: number, hidden?: boolean)"),
    ),
}


@pytest.mark.parametrize("language", CASES)
def test_a_test_needs_only_the_names_and_the_wording_that_it_uses(language):
    (path, old), new, file, tests, (fair, unfair, header) = CASES[language]
    found = Novelties.between({path: old.encode()}, {path: new.encode()})
    index = SuiteIndex({file: tests.encode()})
    usage = index.usage(f"{file}::{fair}")
    assert [(n.definition.header, n.is_private) for n in found.names_for(usage)] == [
        (header, False)
    ]
    [wording] = found.wording_for(usage, asked=())
    assert "No such thing" in wording
    assert [name.is_private for name in found.names_for(index.usage(f"{file}::{unfair}"))] == [True]


@pytest.mark.parametrize(("size", "places"), [(1, [5, 4, 1, 0]), (15, [5, 1, 0]), (99, [5])])
def test_amendments_end_at_tests_and_count_only_tested_lines(size, places):
    changes = [(0, False), (10, True), (500, False), (8, False), (0, True), (9, True), (7, False)]
    assert list(cuts([Commit("", *change) for change in changes], size)) == places


def test_a_tests_purpose_and_the_shape_of_what_it_compares_are_found():
    new = b'A = f"{kind}\\n{value}"\nB = f"{kind}|{value}"\nC = "quite another message here"\n'
    test = b'def test_a():\n    """It has\n    two lines.\n\n    Why."""\n'
    test += b'    f("a\\nb", "another message")\n'
    found = Novelties.between({}, {"a.py": new})
    usage = SuiteIndex({"test_a.py": test}).usage("test_a.py::test_a")
    assert usage.purpose == "It has two lines."
    assert found.wording_for(usage, asked=()) == []
    assert found.wording_for(usage, asked=found.strings) == found.strings[::2]


@pytest.mark.parametrize(
    ("call", "is_private"),
    [
        ("patch('a._b')", True),
        ("m.setattr(a, '_b', 1)", True),
        ("patch('a._b.c')", False),
        ("f('_b')", False),
    ],
)
def test_a_mock_of_a_private_name_is_seen(call, is_private):
    index = SuiteIndex({"test_a.py": f"def test_a(): {call}".encode()})
    assert index.usage("test_a.py::test_a").mocks_private_name == is_private
