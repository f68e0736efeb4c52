"""Which handler serves which request."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from jotterapp import accounts, notes
from jotterapp.web import ApiError, Request, Response, json_response

Handler = Callable[..., Response]
ID = "([0-9]{1,18})"


def health(request: Request) -> Response:
    return json_response(200, {"status": "ok"})


ROUTES: list[tuple[str, str, Handler]] = [
    ("GET", "/health", health),
    ("POST", "/register", accounts.register),
    ("POST", "/login", accounts.log_in),
    ("POST", "/logout", accounts.log_out),
    ("POST", "/notes", notes.create_note),
    ("GET", "/notes", notes.list_notes),
    ("GET", f"/notes/{ID}", notes.read_note),
    ("PATCH", f"/notes/{ID}", notes.change_note),
    ("DELETE", f"/notes/{ID}", notes.delete_note),
]


def find_handler(method: str, path: str) -> tuple[Handler, list[str]]:
    """The handler, and the parts of the path that it takes as arguments."""
    for route_method, pattern, handler in ROUTES:
        if route_method == method and (match := re.fullmatch(pattern, path)):
            return handler, [unquote(part) for part in match.groups()]
    raise ApiError(404, "no such path")
