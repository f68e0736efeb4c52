import pytest

from sabotage.audit.outputs import findings, new_findings, trouble

FULL = "{} a remark\n --> src/a.py:{}:1\n"


@pytest.mark.parametrize(
    ("harmless", "planted", "is_new"),
    [
        ("src/a.py:3: E1 old", "src/a.py:9: E1 old", False),
        ("src/a.py:3: E1 old", "src/a.py:3: E1 old\nsrc/a.py:9: E1 old", True),
        ("", "src/data.py:3: E2 new\nsrc/a.py.bak/b:1: E2", False),
        (FULL.format("S603", 3), FULL.format("S603", 5), False),
        (FULL.format("S603", 3), FULL.format("S602", 3), True),
        ("b.py\nsrc/a.py", "c.py\nsrc/a.py", False),
        ("src/a.py | 2 ++", "src/a.py | 2 +-", False),
        ("b.py", "src/a.py", True),
    ],
)
def test_a_finding_is_new_only_if_it_says_something_new(harmless, planted, is_new):
    known, found = (findings(output, ["src/a.py"]) for output in (harmless, planted))
    assert bool(new_findings(found, known)) is is_new


def test_a_place_takes_the_line_above_only_where_it_stands_alone():
    assert findings("Checking\nsrc/a.py", ["src/a.py"]) == ("src/a.py",)
    assert findings("B602\nLocation: src/a.py:7", ["src/a.py"]) == ("B602 Location: src/a.py:0",)


def test_a_failing_tests_words_are_no_usage_error():
    assert trouble(1, "usage: tool [-h]", is_harmless=True)
    assert trouble(1, "usage: tool [-h]", is_harmless=False) is None
