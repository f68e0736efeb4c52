"""The command line, and HTTP."""

import argparse
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl

from roombooklib.faults import Fault
from roombooklib.journal import Journal
from roombooklib.request import Request
from roombooklib.service import Service
from roombooklib.store import Store


class Server(ThreadingHTTPServer):
    def __init__(self, port: int, service: Service) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.service = service


class Handler(BaseHTTPRequestHandler):
    server: Server

    def respond(self) -> None:
        path, _, query = self.path.partition("?")
        parameters = dict(parse_qsl(query, keep_blank_values=True))
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, path, parameters, self.headers, content)
        try:
            status, body = self.server.service.answer(request)
        except Fault as fault:
            status, body = fault.status, fault.body
        payload = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond


def main() -> None:
    parser = argparse.ArgumentParser(description="Book meeting rooms over HTTP.")
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("--data", type=Path, help="the folder in which to keep everything")
    arguments = parser.parse_args()
    Server(arguments.port, Service(Store(Journal(arguments.data)))).serve_forever()
