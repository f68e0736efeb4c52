"""The relay's HTTP server. What no route takes is refused."""

import json
import select
import socket
import socketserver
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import h11

from workspaces.mounts import Mount

MAX_BODY_BYTES = 64 << 20
Headers = Iterable[tuple[str, str]]
# These describe one connection or one encoding, and the relay makes its own.
_NOT_FORWARDED = frozenset(
    {"connection", "keep-alive", "proxy-connection", "proxy-authorization", "te", "upgrade"}
    | {"host", "expect", "transfer-encoding", "content-length", "accept-encoding"}
)


class Route(Protocol):
    """One destination that the relay opens to a sandbox."""

    def environment(self, url: str) -> Mapping[str, str]:
        """Variables that send a job's programs to this route, given the relay's address."""

    def mounts(self) -> Sequence[Mount]:
        """What else of the host those variables name."""

    def serve(self, request: "RelayRequest") -> bool:
        """Answer a request, or return False if it is not for this route."""


def forwardable(headers: Headers, *dropped: str) -> list[tuple[str, str]]:
    return [pair for pair in headers if pair[0].lower() not in {*_NOT_FORWARDED, *dropped}]


def encoded(headers: Headers) -> list[tuple[bytes, bytes]]:
    return [(name.encode(), value.encode("latin-1", "replace")) for name, value in headers]


class RelayRequest:
    """One request from the sandbox, and the means to answer it. Each has its own connection.

    The names of its `headers` are in lower case.
    """

    def __init__(self, connection: socket.socket) -> None:
        self.method = self.path = ""
        self.headers: list[tuple[str, str]] = []
        self.body = b""
        self._connection = connection
        self._http = h11.Connection(h11.SERVER)

    def receive(self) -> None:
        """Read the whole request. Raises h11.RemoteProtocolError, with the status to answer."""
        head = self._next_event()
        if not isinstance(head, h11.Request):
            raise ConnectionAbortedError
        self.method, self.path = head.method.decode(), head.target.decode()
        self.headers = [(name.decode(), value.decode("latin-1")) for name, value in head.headers]
        _check_size(int(dict(self.headers).get("content-length", 0)))
        if self._http.they_are_waiting_for_100_continue:
            self._send(h11.InformationalResponse(status_code=100, headers=[]))
        body = bytearray()
        while isinstance(event := self._next_event(), h11.Data):
            body += event.data
            _check_size(len(body))
        self.body = bytes(body)

    def begin(
        self, status: int, headers: Headers, size: int | None = None, reason: str = ""
    ) -> None:
        """Send the answer's head. Without a size the body is chunked, so that a cut shows."""
        length = [] if size is None else [("Content-Length", str(size))]
        lines = encoded([*headers, ("Connection", "close"), *length])
        self._send(h11.Response(status_code=status, headers=lines, reason=reason.encode()))

    def write(self, data: bytes) -> None:
        if data and self.method != "HEAD":
            self._send(h11.Data(data=data))

    def end(self) -> None:
        self._send(h11.EndOfMessage())

    def reply(self, status: int, headers: Headers, body: bytes) -> None:
        self.begin(status, headers, len(body))
        self.write(body)

    def refuse(self, status: int, message: str) -> None:
        body = json.dumps({"type": "error", "error": {"type": "relay_error", "message": message}})
        self.reply(status, [("Content-Type", "application/json")], body.encode())

    def take_over(self) -> tuple[socket.socket, bytes]:
        """Accept a CONNECT. Returns the bare connection, and what the client has sent on it."""
        self._send(h11.Response(status_code=200, headers=[]))
        return self._connection, self._http.trailing_data[0]

    @property
    def is_abandoned(self) -> bool:
        poller = select.poll()
        poller.register(self._connection, select.POLLIN)
        return bool(poller.poll(0)) and not self._connection.recv(1, socket.MSG_PEEK)

    def _next_event(self) -> object:
        while (event := self._http.next_event()) is h11.NEED_DATA:
            self._http.receive_data(self._connection.recv(1 << 16))
        return event

    def _send(self, event: h11.Event) -> None:
        self._connection.sendall(self._http.send(event) or b"")


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise h11.RemoteProtocolError("its body is over 64 MiB", error_status_hint=413)


class Server(socketserver.ThreadingTCPServer):
    """A Unix socket at which each request is offered to the routes in turn."""

    daemon_threads = True
    block_on_close = False
    request_queue_size = 128

    def __init__(self, path: Path, routes: Sequence[Route]) -> None:
        # Not by subclassing the Unix server: Windows has none, and imports this module.
        self.address_family = socket.AF_UNIX
        address: Any = str(path)
        super().__init__(address, socketserver.BaseRequestHandler)
        self._routes = routes

    def finish_request(self, connection: Any, address: object) -> None:
        request = RelayRequest(connection)
        # The job has ended, or no longer wants the answer.
        with suppress(ConnectionError):
            try:
                request.receive()
            except h11.RemoteProtocolError as error:
                request.refuse(error.error_status_hint, f"The relay cannot take this: {error}.")
                return
            if not any(route.serve(request) for route in self._routes):
                request.refuse(403, "The sandbox cannot reach this address.")
