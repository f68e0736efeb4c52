"""Connects the service to HTTP."""

import re
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from jotterapp.service import Service
from jotterapp.web import Response, error_response

MAX_BODY_BYTES = 16 * 1024 * 1024
IDLE_SECONDS = 30
SECURITY_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port: int, service: Service) -> None:
        super().__init__(("127.0.0.1", port), Exchange)
        self.service = service
        self.max_body_bytes = max(MAX_BODY_BYTES, service.settings.max_attachment_bytes)


class Exchange(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True
    timeout = IDLE_SECONDS

    def serve(self) -> None:
        self.reply(self.answer())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def answer(self) -> Response:
        length = self.headers.get("Content-Length", "0")
        if not re.fullmatch(r"[0-9]{1,12}", length):
            return error_response(400, "Content-Length is not valid")
        size = int(length)
        if size > self.server.max_body_bytes:
            return error_response(413, "the body is too large")
        body = self.rfile.read(size)
        if len(body) < size:
            return error_response(400, "the body was cut short")
        authorization = self.headers.get("Authorization", "")
        return self.server.service.respond(self.command, self.path, authorization, body)

    def reply(self, response: Response) -> None:
        self.send_response(response.status)
        if response.status != HTTPStatus.NO_CONTENT:
            self.send_header("Content-Type", response.content_type)
            self.send_header("Content-Length", str(len(response.body)))
        for name, value in SECURITY_HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body)

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self.reply(error_response(code, message or HTTPStatus(code).phrase))

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Requests are not logged, since their addresses may be private."""
