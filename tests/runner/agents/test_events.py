"""A stream of events reads the same wherever the network splits it."""

import json
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from runner.agents.endpoints.events import event_data, whole_lines
from runner.agents.endpoints.meter import meter_for

LINE = st.text(st.sampled_from('a :{"é😀\x0b\x85\u2028'), min_size=1, max_size=6)
EVENTS = st.lists(st.lists(LINE, min_size=1, max_size=3), max_size=4)


def split(data, stream):
    cuts = data.draw(st.sets(st.integers(0, len(stream))))
    return [stream[start:end] for start, end in pairwise([0, *sorted(cuts), len(stream)])]


@given(events=EVENTS, newline=st.sampled_from(["\n", "\r\n", "\r"]), data=st.data())
def test_events_of_several_lines_come_whole(events, newline, data):
    framed = [
        [": a comment", "event: delta", *(f"data: {line}" for line in each), ""] for each in events
    ]
    stream = "".join(line + newline for lines in framed for line in lines).encode()
    assert list(event_data(split(data, stream))) == ["\n".join(lines) for lines in events]


@given(lines=st.lists(st.sampled_from([b"a SECRET key\n", b"\n", b"SECRET"])), data=st.data())
def test_no_byte_is_lost_and_no_key_is_split(lines, data):
    stream = b"".join(lines)
    pieces = list(whole_lines(split(data, stream)))
    assert b"".join(pieces) == stream
    assert sum(piece.count(b"SECRET") for piece in pieces) == stream.count(b"SECRET")


def test_usage_is_counted_in_a_last_event_that_has_several_lines_and_no_end():
    usage = {"prompt_tokens": 7, "completion_tokens": 3}
    event = json.dumps({"choices": [{"finish_reason": "stop"}], "usage": usage}, indent=1)
    meter = meter_for("/v1/chat/completions")
    for data in event_data(["\n".join(f"data: {line}" for line in event.split("\n")).encode()]):
        meter.feed(data)
    assert (meter.complete, meter.tokens.total) == (True, 10)
