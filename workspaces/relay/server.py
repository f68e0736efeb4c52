"""The relay's HTTP server. What no route takes is refused."""

import json
import select
import socket
import socketserver
from collections.abc import Iterable, Mapping, Sequence
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Protocol

from workspaces.mounts import Mount

MAX_BODY_BYTES = 64 << 20
# These describe one connection or one encoding, and the relay makes its own.
_NOT_FORWARDED = frozenset(
    {"connection", "keep-alive", "proxy-connection", "proxy-authorization", "te", "upgrade"}
    | {"host", "expect", "transfer-encoding", "content-length", "accept-encoding"}
)


class Route(Protocol):
    def environment(self, url: str) -> Mapping[str, str]:
        """Variables that send a job's programs to this route, given the relay's address."""

    def mounts(self) -> Sequence[Mount]:
        """What else of the host those variables name."""

    def serve(self, call: "RelayRequest") -> bool:
        """Answer a call, or return False if it is not for this route."""


def forwardable(headers: Iterable[tuple[str, str]], *dropped: str) -> list[tuple[str, str]]:
    return [pair for pair in headers if pair[0].lower() not in {*_NOT_FORWARDED, *dropped}]


class RelayRequest(BaseHTTPRequestHandler):
    """One request from the sandbox. Each has a connection of its own."""

    protocol_version = "HTTP/1.1"
    server: "Server"

    def _dispatch(self) -> None:
        self.close_connection = True
        try:
            self.body = self._read_body()
        except ValueError:
            self.refuse(413, "The relay takes well-formed bodies of up to 64 MiB.")
            return
        if not any(route.serve(self) for route in self.server.routes):
            self.refuse(403, "The sandbox cannot reach this address.")

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = _dispatch

    def _read_body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self._read(int(self.headers.get("Content-Length", 0)), 0)
        body = bytearray()
        while size := int(self.rfile.readline(100).partition(b";")[0], 16):
            body += self._read(size, len(body))
            self.rfile.readline(100)
        self.rfile.readline(100)
        return bytes(body)

    def _read(self, size: int, so_far: int) -> bytes:
        if not 0 <= size <= MAX_BODY_BYTES - so_far:
            raise ValueError(size)
        return self.rfile.read(size)

    def begin(self, status: int, headers: Iterable[tuple[str, str]], size: int | None) -> None:
        """Without a size the body goes in chunks, so that the client can tell when it is cut."""
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value.encode("latin-1", "replace").decode("latin-1"))
        self.send_header("Connection", "close")
        self.send_header(
            *(("Transfer-Encoding", "chunked") if size is None else ("Content-Length", str(size)))
        )
        self.end_headers()

    def send_chunk(self, data: bytes) -> None:
        """An empty chunk ends the body."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def reply(self, status: int, headers: Iterable[tuple[str, str]], body: bytes) -> None:
        self.begin(status, headers, len(body))
        if self.command != "HEAD":
            self.wfile.write(body)

    def refuse(self, status: int, message: str) -> None:
        body = json.dumps({"type": "error", "error": {"type": "relay_error", "message": message}})
        self.reply(status, [("Content-Type", "application/json")], body.encode())

    @property
    def is_abandoned(self) -> bool:
        poller = select.poll()
        poller.register(self.connection, select.POLLIN)
        return bool(poller.poll(0)) and not self.connection.recv(1, socket.MSG_PEEK)

    def handle(self) -> None:
        try:
            super().handle()
        except ConnectionError:  # The job has ended, or no longer wants the answer.
            return

    def log_message(self, format: str, *args: object) -> None:
        """Routes keep their own records."""


class Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    block_on_close = False
    request_queue_size = 128

    def __init__(self, path: Path, routes: Sequence[Route]) -> None:
        super().__init__(str(path), RelayRequest)
        self.routes = routes
