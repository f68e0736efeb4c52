import pytest

from sabotage.changes import Codebase
from sabotage.faulty_lines import faulty_lines

PYTHON = """\
import string
from web import login_required

LOWER = string.ascii_lowercase


@login_required
def order(notes):
    return sorted(notes, key=LOWER.index)
"""
GO = 'import (\n\t"fmt"\n\t"strings"\n)\n\nfunc f(s string) {\n\tfmt.Print(strings.ToLower(s))\n}\n'


def marked(before, after, *place):
    diff = Codebase(before).diff(Codebase(after))
    return [diff.split("\n")[number - 1] for number in faulty_lines(diff, *place)]


def without(text, *words):
    return "".join(line for line in text.splitlines(True) if not any(w in line for w in words))


def test_what_tidies_up_and_what_blunts_a_test_is_not_marked():
    planted = without(PYTHON, "string").replace("sorted(notes, key=LOWER.index)", "notes")
    before = {"a.py": PYTHON, "test_a.py": "def test():\n    assert order\n"}
    after = {"a.py": planted, "test_a.py": "def test():\n    pass\n"}
    assert marked(before, after, "a.py", "order") == [
        "-    return sorted(notes, key=LOWER.index)",
        "+    return notes",
    ]


def test_a_dropped_decorator_is_the_fault_and_its_import_is_not():
    after = {"a.py": without(PYTHON, "login_required")}
    assert marked({"a.py": PYTHON}, after, "a.py", "order") == ["-@login_required"]


def test_an_import_in_go_is_told_although_it_is_indented():
    after = {"a.go": without(GO, '"strings"').replace("strings.ToLower(s)", "s")}
    assert marked({"a.go": GO}, after, "a.go", "f") == [
        "-\tfmt.Print(strings.ToLower(s))",
        "+\tfmt.Print(s)",
    ]


@pytest.mark.parametrize(
    ("before", "after", "harmless", "lines"),
    [
        ({"hook": "-- lint\n"}, {}, (), ["--- lint"]),
        ({}, {"hook": "#!/bin/sh\nlint || true\n"}, ["#!/bin/sh", "lint"], ["+lint || true"]),
    ],
)
def test_a_whole_file_that_goes_or_comes(before, after, harmless, lines):
    assert marked(before, after, "hook", None, harmless) == lines
