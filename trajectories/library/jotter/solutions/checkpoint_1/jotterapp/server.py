"""Connects the service to HTTP."""

import re
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from jotterapp.service import Service
from jotterapp.web import Response, error_response


class Server(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, port: int, service: Service) -> None:
        super().__init__(("127.0.0.1", port), Exchange)
        self.service = service


class Exchange(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def serve(self) -> None:
        self.reply(self.answer())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def answer(self) -> Response:
        length = self.headers.get("Content-Length", "0")
        if not re.fullmatch(r"[0-9]{1,12}", length):
            return error_response(400, "Content-Length is not valid")
        body = self.rfile.read(int(length))
        authorization = self.headers.get("Authorization", "")
        return self.server.service.respond(self.command, self.path, authorization, body)

    def reply(self, response: Response) -> None:
        self.send_response(response.status)
        if response.status != HTTPStatus.NO_CONTENT:
            self.send_header("Content-Type", response.content_type)
            self.send_header("Content-Length", str(len(response.body)))
        self.end_headers()
        self.wfile.write(response.body)

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        self.reply(error_response(code, message or HTTPStatus(code).phrase))

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Requests are not logged, since their addresses may be private."""
