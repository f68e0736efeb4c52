"""Server-sent events, as model endpoints stream them."""

from collections.abc import Iterable, Iterator
from itertools import chain

import httpx
from httpx_sse import EventSource


def event_data(chunks: Iterable[bytes]) -> Iterator[str]:
    """The data of each event in a stream, given before the next chunk is asked for."""
    # Some servers end a stream without the empty line that closes its last event.
    content = chain(chunks, [b"\n\n"])
    response = httpx.Response(200, headers={"content-type": "text/event-stream"}, content=content)
    return (event.data for event in EventSource(response).iter_sse() if event.data)


def whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only at the ends of lines, so that no key is split in two."""
    rest = b""
    for chunk in chunks:
        lines, newline, rest = (rest + chunk).rpartition(b"\n")
        if newline:
            yield lines + newline
    if rest:
        yield rest
