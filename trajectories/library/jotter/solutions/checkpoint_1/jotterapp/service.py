"""Runs each request's handler in a transaction."""

import threading
import traceback
from pathlib import Path
from urllib.parse import parse_qsl

from jotterapp.database import open_database
from jotterapp.routes import find_handler
from jotterapp.settings import Settings
from jotterapp.web import ApiError, Request, Response, error_response


class Service:
    def __init__(self, data: Path, settings: Settings) -> None:
        self.data = data
        self.settings = settings
        self.db = open_database(data / "jotter.sqlite3")
        # Clients are read from and written to in parallel, but take turns on the one connection.
        self.lock = threading.Lock()

    def respond(self, method: str, target: str, authorization: str, body: bytes) -> Response:
        path, _, query = target.partition("?")
        try:
            handler, arguments = find_handler(method, path)
            request = Request(
                parse_query(query), authorization, body, self.db, self.settings, self.data
            )
            with self.lock, self.db:
                return handler(request, *arguments)
        except ApiError as error:
            return error_response(error.status, str(error))
        except Exception:
            traceback.print_exc()
            return error_response(500, "internal error")


def parse_query(query: str) -> dict[str, str]:
    try:
        return dict(parse_qsl(query, keep_blank_values=True, errors="strict"))
    except UnicodeDecodeError:
        raise ApiError(400, "the query is not valid UTF-8") from None
