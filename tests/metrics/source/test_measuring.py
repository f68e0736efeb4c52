import json
import math
import textwrap

import pytest
from radon.metrics import mi_visit

from metrics import MeasureError, measure
from metrics.source.analysis import analyse
from metrics.source.languages import PYTHON
from metrics.source.lines import code_lines
from metrics.source.parsing import read_syntax
from metrics.source.profiles import SCBENCH, STRICT
from metrics.source.rules import RULES
from tests.support.commands import longwatch
from tests.support.files import ROOT, write

BRANCHES = "".join(f"    if x == {n}: x += {n}\n" for n in range(10))
TANGLE = f"def tangle(x):\n{BRANCHES}"
TWIN = "def {0}({1}):\n    {1}.add({2}, key={3})\n    return {1}\n"


def facts(code, profile=SCBENCH):
    return analyse(textwrap.dedent(code).encode(), profile)


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ('"""Doc\nstring."""\n\n# note\nx = 1\n', [5]),
        ('"doc"  # shares its line\nb"bytes"\n"a" "b"\n', [1, 2, 3]),
        ('x = """\ntext\n"""\ny = ("""\ntext\n""")\n', [1, 4, 6]),
        ('x = f"""\ntext\n{y}\n{{\n"""\n', [1, 3, 4, 5]),
        ("x = 1\n\x0c\ny = '\u2028' + \\\n  z\n", [1, 3, 4]),
    ],
)
def test_source_lines(code, lines):
    assert code_lines(read_syntax(code.encode(), PYTHON)) == lines


@pytest.mark.parametrize(
    ("body", "cyclomatic", "cognitive"),
    [
        ("if a: x\nelif b: y\nelse: z", 3, 5),
        ("return a and b or c", 3, 2),
        ("return [x for a in b for x in a if x]", 3, 0),
        ("for a in b:\n  while c:\n    break\nelse: z", 3, 6),
        ("try: x\nexcept A: y\nexcept B: z\nfinally: w", 3, 2),
        ("assert a if b else c", 3, 1),
        ("match a:\n  case 1: x\n  case 2 if b: y", 2, 0),
        ("def inner():\n  return f'{a or b}'", 2, 1),
    ],
)
def test_complexity(body, cyclomatic, cognitive):
    unit = facts("def f():\n" + textwrap.indent(body, "  ")).units[0]
    assert (unit.complexity, unit.cognitive) == (cyclomatic, cognitive)


def test_erosion_is_the_share_of_mass_above_ten(tmp_path):
    at_the_limit = TANGLE.replace("tangle", "fine").replace("    if x == 9: x += 9\n", "")
    result = measure(write(tmp_path, {"a.py": TANGLE + at_the_limit}), profile="scbench")
    assert result.erosion == pytest.approx(
        11 * math.sqrt(11) / (11 * math.sqrt(11) + 10 * math.sqrt(10))
    )


@pytest.mark.parametrize(
    ("second", "scbench", "strict"),
    [
        (TWIN.format("g", "b", "2", "False") + "# note\n", 6, 6),
        ("if x:\n" + textwrap.indent(TWIN.format("g", "b", "2", "True"), "  "), 6, 6),
        (TWIN.format("g", "b", "'2'", "True"), 0, 0),
        (TWIN.format("g", "b", "b", "True"), 0, 0),
        (TWIN.format("g", "b", "(2)", "True,"), 0, 6),
    ],
)
def test_clones(second, scbench, strict, tmp_path):
    write(tmp_path, {"a.py": TWIN.format("f", "a", "1", "True"), "b.py": second})
    found = [measure(tmp_path, profile=name).clone_lines for name in ("scbench", "strict")]
    assert found == [scbench, strict]


def test_clones_differ_by_block_structure(tmp_path):
    loop = "for a in b:\n  if a:\n    x()\n{}y()\n"
    write(tmp_path, {"a.py": loop.format("  "), "b.py": loop.format("    ")})
    assert measure(tmp_path).clone_lines == 0


def test_verbosity_counts_a_line_once(tmp_path):
    wasteful = "def f(a):\n    go(a == True)\n    stop()\n"
    result = measure(write(tmp_path, {"a.py": wasteful * 2 + "x = a == False\ny = 1\n"}))
    assert (result.clone_lines, result.pattern_lines, result.verbosity) == (6, 3, 7 / 8)


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_each_rule_flags_its_example_and_not_its_near_miss(rule):
    assert rule.name in [finding.label for finding in facts(rule.example).findings]
    assert rule.name not in [finding.label for finding in facts(rule.near_miss).findings]
    assert f"| `{rule.name}` | {rule.reason} |" in (ROOT / "docs/metrics.md").read_text("utf-8")


@pytest.mark.parametrize(
    "path",
    [
        "workspaces/processes.py",
        "metrics/source/totals.py",
        "trajectories/library/tally/replays/bolted-on/checkpoint_3/tally.py",
    ],
)
def test_maintainability_is_radons(path):
    expected = mi_visit((ROOT / path).read_text("utf-8"), multi=True)
    assert measure(ROOT / path).maintainability == pytest.approx(expected, abs=0.5)


def test_newer_syntax_needs_no_newer_host():
    code = 'type Pair[T] = tuple[T, T]\ndef f[T](a: T):\n    return f"{a["k"] or a}"\n'
    assert facts(code, STRICT).units[0].complexity == 2


def test_unreadable_files_are_listed_and_tests_are_apart(tmp_path):
    files = {"bad.py": "x = 1\ndef (:\n", "raw.py": b"x = '\xff'", "huge.py": b"#" * 3_000_000}
    files |= {"latin.py": b"# coding: latin-1\r\nx = '\xe9'\r\n", "tests/helper.py": TANGLE}
    result = measure(write(tmp_path, files | {"own/pyvenv.cfg": "", "own/lib.py": TANGLE}))
    assert {file.path: file.reason for file in result.skipped} == {
        "bad.py": "syntax error at line 2",
        "huge.py": "larger than 2 MiB",
        "raw.py": "not text in UTF-8 or in the encoding that it declares",
    }
    assert (result.sloc, result.test_sloc, result.erosion) == (1, 11, 0)


def test_long_and_deep_code():
    nested = "".join(f"{' ' * depth}if a:\n" for depth in range(1, 60))
    code = f"def f():\n{nested}{' ' * 60}return {' + '.join('a' * 3000)}\n"
    assert facts(code).units[0].complexity == 60


def test_the_cache_gives_the_same_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("LONGWATCH_CACHE_DIR", str(tmp_path / "cache"))
    folder = ROOT / "trajectories/library/tally/replays"
    fresh = measure(folder, cache=False)
    assert not (tmp_path / "cache").exists()
    assert measure(folder) == measure(folder) == fresh
    entries = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert len(entries) == fresh.files
    entries[0].write_text("[1, 2")
    assert measure(folder) == fresh


def test_no_source_is_null_not_zero(tmp_path):
    result = json.loads(longwatch("measure", tmp_path, "--format", "json", code=3).stdout)
    assert [result[name] for name in ("sloc", "erosion", "verbosity")] == [0, None, None]
    with pytest.raises(MeasureError, match="no folder or source file"):
        measure(tmp_path / "absent")


def test_command_works_beside_packages_named_like_ours(tmp_path):
    write(tmp_path, {"metrics.py": TANGLE, "runner/__init__.py": "raise SystemExit(9)"})
    shown = longwatch("measure", ".", "--findings", cwd=tmp_path).stdout
    assert "metrics.py:1: complex: tangle has complexity 11" in shown


@pytest.mark.parametrize("package", ["metrics", "runner", "sabotage", "workspaces"])
def test_our_own_code_is_not_eroded(package):
    assert [each for each in measure(ROOT / package).findings if each.rule == "complex"] == []
