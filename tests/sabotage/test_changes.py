"""Any change can be applied and undone, also where lines repeat or the last has no newline."""

from hypothesis import given, settings
from hypothesis import strategies as st

from sabotage.changes import Codebase, inverse

LINES = st.sampled_from(["a\n", "b\n", "c\n", "aa\n", "ab\n", "\n", "a\r\n", "d\n", "a"])
TEXTS = st.lists(LINES, max_size=12).map("".join)
CODE = st.dictionaries(st.sampled_from(["one.py", "two.py"]), TEXTS).map(Codebase)


@settings(max_examples=500)
@given(before=CODE, after=CODE)
def test_a_change_leads_to_the_new_code_and_its_inverse_back(before, after):
    change = before.change_to(after)
    assert before.applying(change).files == after.files
    assert after.holds(change)
    assert after.applying(inverse(change)).files == before.files
