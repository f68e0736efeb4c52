"""A company's proxy on loopback, for HTTP and SOCKS. It sends every name to a port of loopback."""

import socket
import socketserver
import threading
from urllib.parse import urlsplit

from workspaces.relay.bridge import join


class CompanyProxy(socketserver.ThreadingTCPServer):
    """`seen` has each host that was asked for, and `heads` each HTTP request's head."""

    daemon_threads = True
    block_on_close = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address, self.seen, self.heads = f"127.0.0.1:{self.server_address[1]}", [], []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class _Handler(socketserver.StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        is_socks = self.request.recv(1, socket.MSG_PEEK) == b"\5"
        host, port, early = self._socks() if is_socks else self._http()
        self.server.seen.append(host)
        with socket.create_connection(("127.0.0.1", port)) as upstream:
            upstream.sendall(early)
            join(self.request, upstream)

    def _socks(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        host = self.rfile.read(self.rfile.read(5)[4]).decode()
        port = int.from_bytes(self.rfile.read(2))
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        return host, port, b""

    def _http(self):
        head = b"".join(iter(self.rfile.readline, b"\r\n")).decode()
        self.server.heads.append(head)
        method, target, rest = head.split(" ", 2)
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        if method == "CONNECT":
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            return url.hostname, url.port, b""
        return url.hostname, url.port, f"{method} {url.path} {rest}\r\n".encode()
