"""The relay's HTTP framing, at a socket of the test's own."""

import socket
import threading
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workspaces.files import scratch_folder
from workspaces.relay.server import MAX_BODY_BYTES, Server

POST = b"POST /echo HTTP/1.1\r\nHost: relay\r\n"


class Echo:
    def serve(self, request):
        if request.path == "/echo":
            request.reply(200, [], request.body)
        return request.path == "/echo"


@pytest.fixture(scope="module")
def ask():
    """Send pieces of a request, and give the answer's status and body."""

    def ask(*pieces):
        with socket.socket(socket.AF_UNIX) as client:
            client.connect(str(folder / "relay"))
            for piece in filter(None, pieces):
                client.sendall(piece)
            head, _, body = client.makefile("rb").read().partition(b"\r\n\r\n")
        return int(head.split()[1]), body

    with scratch_folder() as folder, Server(folder / "relay", [Echo()]) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield ask
        server.shutdown()


@given(parts=st.lists(st.binary(min_size=1), max_size=3), is_chunked=st.booleans(), data=st.data())
def test_a_body_comes_whole_however_it_is_framed_and_split(ask, parts, is_chunked, data):
    body = b"".join(parts)
    chunks = b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in [*parts, b""])
    chunked = b"Transfer-Encoding: chunked\r\n\r\n" + chunks
    request = POST + (
        chunked if is_chunked else b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
    )
    cuts = [0, *sorted(data.draw(st.sets(st.integers(0, len(request))))), len(request)]
    assert ask(*(request[start:end] for start, end in pairwise(cuts))) == (200, body)


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        (b"nonsense\r\n\r\n", 400),
        (POST + b"Content-Length: -1\r\n\r\n", 400),
        (POST + b"Transfer-Encoding: chunked\r\n\r\nxyz\r\n", 400),
        (POST + b"Content-Length: %d\r\n\r\n" % (MAX_BODY_BYTES + 1), 413),
        (b"GET /other HTTP/1.1\r\nHost: relay\r\n\r\n", 403),
    ],
)
def test_a_bad_request_is_refused_and_the_relay_goes_on(ask, request_, status):
    assert ask(request_)[0] == status
    assert ask(POST + b"\r\n") == (200, b"")
