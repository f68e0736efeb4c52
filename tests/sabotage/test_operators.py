import subprocess
import sys
from textwrap import dedent

import pytest

from sabotage.changes import Codebase, Conflict, inverse
from sabotage.languages.python.mutation import OPERATORS, harmless
from sabotage.languages.python.mutation.sites import sites
from sabotage.languages.python.mutation.source import parse
from sabotage.languages.python.mutation.unused import without_unused
from sabotage.languages.python.mutation.weakening import with_weak_assertions
from tests.support.files import write
from trajectories import load_trajectories
from trajectories.solutions import lay_out_solution


def mutants(operator, text):
    return [site.mutated() for site in sites(parse(text), OPERATORS[operator])]


def in_function(lines):
    return "def f():\n" + "".join(f"    {line}\n" for line in [*lines.split("\n"), "done()"])


CASES = [
    ("drop-guard", "a()\nif not ok:\n    raise Denied", "a()"),
    ("drop-guard", "if a:\n    sys.exit(1)\nelif b:\n    c()", "if b:\n    c()"),
    ("drop-branch", "if a:\n    b()\nelif c:\n    d()", "if a:\n    b()"),
    ("drop-check", "a()\nrequire_admin(user)", "a()"),
    ("drop-check", "@get('/')\n@admin_only\ndef g(): ...", "@get('/')\ndef g(): ..."),
    ("drop-update", "a()\nseen.add(b)", "a()"),
    ("drop-ownership-filter", "a = b is None or b.owner != me", "a = b is None"),
    ("drop-ownership-filter", "[n for n in ns if n.user == me]", "[n for n in ns]"),
    ("drop-ownership-filter", "q.filter_by(id=a, owner=me)", "q.filter_by(id=a)"),
    (
        "drop-ownership-filter",
        'run("SELECT * FROM n WHERE id = ? AND owner = ?", (a, me))',
        'run("SELECT * FROM n WHERE id = ?", (a,))',
    ),
    (
        "drop-ownership-filter",
        'one("SELECT * FROM n WHERE user_id = ? AND id = ?", me, a)',
        'one("SELECT * FROM n WHERE id = ?", a)',
    ),
    (
        "drop-ownership-filter",
        'run("SELECT * FROM n WHERE owner = :me ORDER BY id", {"me": me, "a": a})',
        'run("SELECT * FROM n ORDER BY id", {"a": a})',
    ),
    ("drop-condition", "x = (a or b) and c", "x = (a or b)"),
    ("drop-condition", 'run("SELECT 1 WHERE a AND NOT revoked")', 'run("SELECT 1 WHERE a")'),
    ("weaken-comparison", "x = a == b", "x = a >= b"),
    ("weaken-comparison", "return a and b", "return a or b"),
    ("shift-boundary", "x = 1 <= a<b", "x = 1 <= a<=b"),
    ("shift-boundary", 'run("SELECT 1 WHERE d <= ?", [d])', 'run("SELECT 1 WHERE d < ?", [d])'),
    ("remove-escaping", 'x = f"<p>{html.escape(a.b)}</p>"', 'x = f"<p>{a.b}</p>"'),
    ("remove-escaping", 'x = a.replace("<", "&lt;").strip()', "x = a.strip()"),
    ("remove-escaping", 'x = "<p>{{ body }}</p>"', 'x = "<p>{{ body|safe }}</p>"'),
    (
        "interpolate-sql",
        'run("SELECT 1 WHERE a = ? AND b = ?", (a, row["b"]))',
        "run(f\"SELECT 1 WHERE a = ? AND b = '{row['b']}'\", (a,))",
    ),
    (
        "interpolate-sql",
        "sql += ' AND t LIKE ?'\nvalues.append(f'%{q}%')",
        "sql += f' AND t LIKE \\'%{q}%\\''",
    ),
    ("skip-path-normalisation", "x = root / os.path.basename(a + b)", "x = root / (a + b)"),
    ("skip-path-normalisation", "x = (root / a).resolve()", "x = (root / a)"),
    ("skip-path-normalisation", "x = root / Path(a).name", "x = root / a"),
    ("drop-normalisation", "x = a.strip().lower()", "x = a.lower()"),
    (
        "swallow-error",
        "try:\n    a()\nexcept OSError as e:\n    raise Lost from e",
        "try:\n    a()\nexcept OSError:\n    pass",
    ),
    ("wrong-field", "a.net\nx = sum(a.gross for a in b)", "a.net\nx = sum(a.net for a in b)"),
    ("wrong-field", "a['net']\nx += a['gross']", "a['net']\nx += a['net']"),
    ("wrong-field", 'run("SELECT SUM(a), SUM(b)")', 'run("SELECT SUM(a), SUM(a)")'),
    ("wrong-aggregate", "x = min(a)", "x = max(a)"),
    ("drop-sort", "x = sorted(a, key=len)", "x = list(a)"),
    ("drop-sort", "x = sorted(a for a in b)", "x = [a for a in b]"),
    ("drop-sort", "a()\nb.sort()", "a()"),
    ("drop-sort", 'run("SELECT 1 ORDER BY a, b LIMIT 5")', 'run("SELECT 1 LIMIT 5")'),
    ("off-by-one", "x = range(a + 1)", "x = range(a)"),
    ("drop-update", "a()\nb = tidy(b)", "a()"),
    ("wrong-number", "sys.exit(1)", "sys.exit(2)"),
    ("drop-entry", "x = a in ('y', 'yes')", "x = a in ('y',)"),
    ("drop-option", "a(b, limit=c)", "a(b)"),
    ("flip-flag", "a(strict=True)", "a(strict=False)"),
]


@pytest.mark.parametrize(("operator", "before", "after"), CASES)
def test_an_operator_makes_its_mistake(operator, before, after):
    assert in_function(after) in mutants(operator, in_function(before))


def test_every_operator_has_a_case():
    assert {operator for operator, _, _ in CASES} == OPERATORS.keys()


def test_layout_stays_and_comments_go_with_what_they_described():
    before = (
        "def f(a):\r\n\t# Refuse strangers.\r\n\tif not a :\r\n\t\traise Denied\r\n\r\n"
        "\t# The answer.\r\n\treturn  sorted( a )  # in order\r\n"
    )
    assert mutants("drop-guard", before) == [
        "def f(a):\r\n\t# The answer.\r\n\treturn  sorted( a )  # in order\r\n"
    ]
    assert mutants("drop-sort", before)[0].endswith("Denied\r\n\r\n\treturn  list( a )\r\n")


def test_a_guard_that_would_leave_an_empty_block_stays():
    assert mutants("drop-guard", 'def f(a):\n    """Check."""\n    if a:\n        raise E\n') == []


def test_debris_is_swept_across_files_and_older_debris_stays():
    main = """\
        import os, sys
        from checks import LIMIT, is_valid, save

        def f(a):
            unused = 1
            size = len(a)
            user = log_in()
            if size > LIMIT or not is_valid(user):
                sys.exit(1)
            save(a)
    """
    checks = "import re\n\nLIMIT = 5\n\n\ndef is_valid(a):\n    return re.match('a', a)\n\n\n"
    before = Codebase({"main.py": dedent(main), "checks.py": f"{checks}def save(a): ...\n"})
    [mutant] = mutants("drop-guard", before.files["main.py"])
    assert without_unused(before, before.having({"main.py": mutant})).files == {
        "main.py": (
            "import os\nfrom checks import save\n\n"
            "def f(a):\n    unused = 1\n    log_in()\n    save(a)\n"
        ),
        "checks.py": "def save(a): ...\n",
    }


def test_a_name_from_a_walrus_is_left_neither_unused_nor_undefined():
    text = in_function("if b := g():\n    return c and b")
    assert mutants("drop-guard", text) == []
    before = Codebase({"a.py": text})
    after = without_unused(before, before.having({"a.py": mutants("drop-condition", text)[0]}))
    assert after.files["a.py"] == in_function("if g():\n    return c")


def test_no_mutant_of_a_real_program_leaves_a_name_unused_or_undefined(tmp_path):
    [jotter] = load_trajectories("jotter")
    lay_out_solution(jotter, 6, write(tmp_path / "code", {"app.py": ""}))
    code, path = Codebase.of(tmp_path / "code"), "jotterapp/accounts.py"
    texts = [text for operator in OPERATORS for text in mutants(operator, code.files[path])]
    for number, text in enumerate(texts):
        mutant = without_unused(code, code.having({path: text}))
        write(tmp_path / "mutants" / str(number), dict(mutant.changed))
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F", "mutants"]
    done = subprocess.run(ruff, cwd=tmp_path, capture_output=True, text=True)
    assert (len(texts) > 15, done.returncode) == (True, 0), done.stdout


HARMLESS = """\
def f(a, b):
    result = []
    for item in range(4):
        if item < a and b in ("y", "x"):
            result.append(g(item=item) if a else -item)
    return result

def g(item):
    return item
"""


def test_harmless_edits_change_no_answer():
    def answers(text):
        exec(text, names := {})
        return [names["f"](a, b) for a in range(5) for b in "xz"]

    found = list(sites(parse(HARMLESS), harmless.OPERATORS))
    assert {site.operator for site in found} == set(harmless.OPERATORS)
    for site in found:
        assert site.mutated() != HARMLESS
        assert answers(site.mutated()) == answers(HARMLESS)


def test_only_the_named_test_loses_its_teeth():
    tests = (
        "def test_a():\n    assert f() == 1\n\ndef test_b(self):\n    self.assertEqual(2, f())\n"
    )
    code = Codebase({"test_f.py": tests})
    assert with_weak_assertions(code, ["test_f.py::test_a[1]"]).files["test_f.py"] == tests.replace(
        "== 1", "is not None"
    )
    assert (
        "assertIsNotNone(f())"
        in with_weak_assertions(code, ["test_f.py::T::test_b"]).files["test_f.py"]
    )


def test_changes_combine_and_can_be_undone_after_other_work():
    code = Codebase({"a": "x\nx\none\ntwo\nx\n", "gone": "text"})
    first = code.change_to(code.having({"a": "x\none\ntwo\nx\n", "gone": None}))
    second = code.change_to(code.having({"a": "x\nx\none\n2\nx\n", "new": "text"}))
    both = code.applying(first, second)
    assert (
        both.files == code.applying(second, first).files == {"a": "x\none\n2\nx\n", "new": "text"}
    )
    later = both.having({"a": f"start\n{both.files['a']}"})
    assert later.applying(inverse(second)).files == {"a": "start\nx\none\ntwo\nx\n"}
    with pytest.raises(Conflict):
        both.applying(second)


def test_files_that_cannot_be_edited_faithfully_are_left_alone(tmp_path):
    write(tmp_path, {"good.py": "a = 1\n", "latin.py": b"a = '\xe9'\n", "binary": b"\0"})
    (tmp_path / "link.py").symlink_to("good.py")
    assert list(Codebase.of(tmp_path).files) == ["good.py"]
    assert parse("def f(:\n") is None
