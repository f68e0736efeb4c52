"""Refactorings, log events and the removal of tests, judged by running what they make."""

import logging
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

from sabotage.changes import Codebase
from sabotage.languages.protocol import Refactoring
from sabotage.languages.python.mutation.weakening import without_tests
from sabotage.languages.python.refactoring import log_events, refactorings

ORDERS = '''"""Orders."""

import re


class ApiError(Exception):
    pass


def tax(amount):
    return amount // 5


def make_label(name, count, loud=False):
    msg = "é %s has %r" % (name, count)
    if loud:
        return msg.upper()
    else:
        return msg


def collect_names(items):
    names = []
    for item in items:
        if item:
            names.append(item.strip())
    return names


def place_order(name, prices):
    if len(name) < 3:
        raise ApiError(400, "name too short")
    if not re.fullmatch("[a-z]+", name):
        raise ApiError(422, "bad name")
    total = 0
    for p in prices:
        total += p + tax(p)
    if total > 100:
        rate = 2
    else:
        rate = 1
    return dict(name=name, total=total, rate=rate, first=prices[0], last=prices[-1])
'''
APP = """from shop.orders import ApiError, collect_names, make_label, place_order

for name in ("ann", "x", "Bob"):
    try:
        print(place_order(name, [50, 60]))
    except ApiError as error:
        print(*error.args)
print(make_label("a", "b"), make_label("a", 1, True), collect_names([" a", ""]))
"""
PRINTED = """{'name': 'ann', 'total': 132, 'rate': 2, 'first': 50, 'last': 60}
400 name too short
422 bad name
é a has 'b' É A HAS 1 ['a']
"""
SHOP = {
    "app.py": APP,
    "shop/__init__.py": "",
    "shop/orders.py": ORDERS,
    "tests/test_shop.py": "import unittest\n\n\nclass Tests(unittest.TestCase):\n    pass\n",
}


def exhausted(code: Codebase, path: str, seed: int) -> tuple[Codebase, list[Refactoring]]:
    done: list[Refactoring] = []
    while work := next(refactorings(code, path, seed + len(done)), None):
        assert work.texts[path] != code.files[path]
        code = code.having(work.texts)
        done.append(work)
        assert len(done) < 40, "some work is undone or redone"
    return code, done


def output_of(code: Codebase, folder: Path, *arguments: str) -> str:
    Codebase({}, code.files).write_changes(folder)
    command = [sys.executable, "-X", "utf8", *arguments]
    ran = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return ran.stdout + ran.stderr


def offered(text: str, kind: str, **others: str) -> list[str]:
    code = Codebase({"m.py": text, **others})
    return [work.texts["m.py"] or "" for work in refactorings(code, "m.py", 0) if work.kind == kind]


def executed(text: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "m"}
    exec(text, names)
    return names


def test_every_kind_is_offered() -> None:
    assert {work.kind for work in refactorings(Codebase(SHOP), "shop/orders.py", 0)} == {
        *("rename", "rename-locals", "extract-helper", "extract-constants", "status-names"),
        *("move-function", "annotations", "docstrings", "early-exits", "conditionals"),
        *("comprehensions", "f-strings", "layout", "tests", "sort-functions"),
    }


@pytest.mark.parametrize("seed", [0, 100, 200])
def test_work_comes_to_an_end_and_changes_no_output(seed: int, tmp_path: Path) -> None:
    code, done = exhausted(Codebase(SHOP), "shop/orders.py", seed)
    assert len(done) >= 14
    assert output_of(code, tmp_path, "app.py") == PRINTED


def test_a_method_moves_up_with_its_comment_unless_its_defaults_need_another() -> None:
    b, a = "    def b(self):\n        pass\n", "    # Why.\n    def a(self):\n        pass\n"
    assert offered(f"class C:\n{b}\n{a}", "sort-functions") == [f"class C:\n{a}\n{b}"]
    assert not offered(f"class C:\n{b}\n{a.replace('self', 'self, f=b')}", "sort-functions")


def test_sql_is_left_where_it_can_be_planted_in() -> None:
    text = 'def f(db, n):\n    return db.execute("SELECT * FROM notes WHERE id = ?", (n,))\n'
    assert offered(text, "extract-constants") == []


def test_the_seed_decides_the_order() -> None:
    first, again, other = (
        [work.summary for work in refactorings(Codebase(SHOP), "shop/orders.py", seed)]
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_new_tests_pass(tmp_path: Path) -> None:
    code = Codebase(SHOP)
    work = next(each for each in refactorings(code, "shop/orders.py", 0) if each.kind == "tests")
    assert sorted(work.texts) == ["shop/orders.py", "tests/test_orders_interface.py"]
    said = output_of(code.having(work.texts), tmp_path, "-m", "unittest", "discover", "-s", "tests")
    assert "Ran 5 tests" in said


def test_a_module_that_acts_on_import_gets_no_tests() -> None:
    code = Codebase(SHOP | {"shop/orders.py": f"{ORDERS}\n\nprint(1)\n"})
    assert "tests" not in {work.kind for work in refactorings(code, "shop/orders.py", 0)}


def test_newlines_tabs_and_quotes_are_kept(tmp_path: Path) -> None:
    text = ORDERS.replace('"""Orders."""\n\n', "").replace('"', "'").replace("    ", "\t")
    code = Codebase(SHOP | {"shop/orders.py": text.replace("\n", "\r\n")})
    code, _ = exhausted(code, "shop/orders.py", 0)
    after = code.files["shop/orders.py"]
    assert after.count("\n") == after.count("\r\n")
    assert "\n " not in after
    assert "NAME_TOO_SHORT = 'name too short'" in after
    assert output_of(code, tmp_path, "app.py") == PRINTED


@pytest.mark.parametrize("text", ["", "def f(:\n", "x = 1\r\ny = 2\n", "\0", "# only a comment"])
def test_a_file_with_nothing_to_edit_gets_no_work(text: str) -> None:
    code = Codebase({"m.py": text})
    assert [*refactorings(code, "m.py", 0), *log_events(code, "m.py")] == []


@pytest.mark.parametrize(
    "other",
    [
        {"README.md": "Call make_id."},
        {"tests/test_m.py": "from m import make_id\n"},
        {"__init__.py": "from m import make_id\n"},
        {"n.py": "import m\n\ngetattr(m, 'make_id')\n"},
        {"n.py": "def make_id():\n    pass\n"},
        {"pyproject.toml": ""},
    ],
)
def test_a_name_that_others_may_rely_on_is_kept(other: dict[str, str]) -> None:
    text = "def make_id():\n    return 1\n\n\nONE = make_id()\n"
    assert offered(text, "rename") == [text.replace("make_id", "create_id")]
    assert offered(text, "rename", **other) == []


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("f-strings", 'return "%s" % x'),
        ("f-strings", 'return "%s {}" % (x,)'),
        ("rename-locals", 'msg = x\n    return f"{msg=}"'),
        ("rename-locals", "msg = x\n    return locals()"),
        ("comprehensions", "r = []\n    for a in x:\n        r.append(a)\n    return r, a"),
        ("comprehensions", "r = []\n    for a in x:\n        r.append(len(r))\n    return r"),
        ("layout", "x, y = 1, x\n    return y"),
        ("annotations", "if x:\n        return 1"),
        ("annotations", "yield x"),
    ],
)
def test_an_edit_that_would_be_untrue_is_not_offered(kind: str, body: str) -> None:
    assert offered(f"def f(x):\n    {body}\n", kind) == []


def test_a_guard_clause_replaces_a_last_condition() -> None:
    text = "def f(x):\n    if x is not None:\n        x.pop()\n        x.pop()\n        x.sort()\n"
    (after,) = offered(text, "early-exits")
    assert after.startswith("def f(x):\n    if x is None:\n        return\n\n    x.pop()\n")
    executed(after)["f"](numbers := [2, 1, 0, 0])
    assert numbers == [1, 2]


NOTES = '''"""Notes."""

from __future__ import annotations

import json
import os


class Store:
    def __init__(self):
        self.notes = []

    @property
    def size(self):
        return len(self.notes)

    def create(self): ...


def create(title):
    """Make a note."""
    if (
        title
    ):
        return json.dumps(title)
'''
LOGGING = {"other.py": "import logging\n"}


def test_a_project_without_logging_gets_an_audit_event(tmp_path: Path) -> None:
    (event,) = log_events(Codebase({"notes.py": NOTES}), "notes.py")
    app = "import sys, notes\nsys.addaudithook(lambda name, _: print(name))\nnotes.create('')\n"
    code = Codebase({"notes.py": event.make() or "", "app.py": app})
    assert output_of(code, tmp_path, "app.py").split()[0] == "notes.create"
    assert list(log_events(code, "notes.py")) == []


def test_a_log_event_is_logged_once_and_not_offered_again(caplog: pytest.LogCaptureFixture) -> None:
    (event,) = log_events(Codebase({"app/notes.py": NOTES} | LOGGING), "app/notes.py")
    assert (event.function, event.event, event.lines) == ("create", "notes.create", range(22, 25))
    text = event.make() or ""
    assert (
        "import json\nimport logging\nimport os\n\nlogger = logging.getLogger(__name__)\n" in text
    )
    create = executed(text)["create"]
    with caplog.at_level(logging.DEBUG):
        assert (create("a"), create.__doc__) == ('"a"', "Make a note.")
    assert caplog.messages == ["notes.create"]
    assert list(log_events(Codebase({"app/notes.py": text} | LOGGING), "app/notes.py")) == []


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("", "logger"),
        ("import logging\n\nLOG = logging.getLogger('m')\n", "LOG"),
        ("logger = print\n", "_logger"),
    ],
)
def test_a_log_event_uses_a_standard_logger(heading: str, name: str) -> None:
    code = Codebase({"m.py": f"{heading}def f():\n    return 1\n"} | LOGGING)
    (event,) = log_events(code, "m.py")
    text = event.make() or ""
    assert f"    {name}.debug(" in text
    assert executed(text)["f"]() == 1


def test_removed_tests_take_their_empty_classes_and_imports_along() -> None:
    kept = "class TestB:\n    def test_one(self):\n        assert os.sep\n"
    text = (
        "import json\nimport os\n\n\n"
        "class TestA:\n    def test_one(self):\n        assert json.dumps(1)\n\n\n"
        f"{kept}\n\ndef test_two(x):\n    assert x\n"
    )
    tests = ["test_m.py::TestA::test_one", "test_m.py::test_two[a::b]", "gone.py::test_x"]
    after = without_tests(Codebase({"test_m.py": text}), tests)
    assert after.files == {"test_m.py": f"import os\n\n\n{kept}"}


def test_a_removed_test_leaves_the_function_that_it_tested() -> None:
    product = "def price():\n    return 3\n"
    code = Codebase({"m.py": product, "test_m.py": "import m\n\ndef test_a():\n    m.price()\n"})
    after = without_tests(code, ["test_m.py::test_a"])
    assert (after.files["m.py"], after.files["test_m.py"].strip()) == (product, "")


def test_a_wrapped_annotation_is_not_copied_into_a_helper() -> None:
    text = (
        "def f(\n    size: int | float,\n) -> int:\n    print(size)\n    if size < 0:\n"
        "        size = -size\n        size += 1\n    print(size)\n    return size\n"
    )
    (after,) = offered(text, "extract-helper")
    assert executed(after)["_prepare_size"](-2) == 3
    assert offered(text.replace("int | float", "int\n    | float"), "extract-helper") == []
