"""A ledger that is cut off at any byte keeps its whole lines, and takes more."""

from hypothesis import given
from hypothesis import strategies as st

from runner.store.ledger import Ledger
from runner.store.records import FailureRecord
from workspaces.files import scratch_folder

REASONS = st.text(st.characters(codec="utf-8") | st.sampled_from('\n\r\x0b\x85\u2028"\\'))


def failure(number, reason):
    return FailureRecord(checkpoint=number, stage="turn", reason=reason)


@given(reasons=st.lists(REASONS, min_size=1, max_size=4), data=st.data())
def test_a_torn_line_is_never_counted_and_is_written_over(reasons, data):
    with scratch_folder() as folder:
        path, ends = folder / "ledger.jsonl", []
        ledger = Ledger(path)
        for number, reason in enumerate(reasons):
            ledger.append(failure(number, reason))
            ends.append(path.stat().st_size)
        cut = data.draw(st.integers(0, ends[-1]) | st.sampled_from(ends).map(lambda end: end - 1))
        path.write_bytes(path.read_bytes()[:cut])
        whole = reasons[: sum(end <= cut for end in ends)]

        resumed = Ledger(path)
        assert list(resumed.failures.values()) == whole
        resumed.append(failure(99, "after the kill"))
        assert list(Ledger(path).failures.values()) == [*whole, "after the kill"]
