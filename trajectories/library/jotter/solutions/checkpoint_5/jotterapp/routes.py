"""Which handler serves which request."""

import re
from collections.abc import Callable
from urllib.parse import unquote

from jotterapp import accounts, admin, attachments, notes, reports, search, sharing, timesheet
from jotterapp.web import ApiError, Request, Response, json_response

Handler = Callable[..., Response]
ID = "([0-9]{1,18})"
NAME = "([^/]+)"


def health(request: Request) -> Response:
    return json_response(200, {"status": "ok"})


ROUTES: list[tuple[str, str, Handler]] = [
    ("GET", "/health", health),
    ("POST", "/register", accounts.register),
    ("POST", "/login", accounts.log_in),
    ("POST", "/logout", accounts.log_out),
    ("POST", "/notes", notes.create_note),
    ("GET", "/notes", search.list_notes),
    ("GET", f"/notes/{ID}", notes.read_note),
    ("PATCH", f"/notes/{ID}", notes.change_note),
    ("DELETE", f"/notes/{ID}", notes.delete_note),
    ("GET", "/admin/users", admin.list_users),
    ("POST", f"/admin/users/{NAME}/suspend", admin.suspend),
    ("POST", f"/admin/users/{NAME}/reinstate", admin.reinstate),
    ("POST", f"/notes/{ID}/attachments", attachments.upload),
    ("GET", f"/notes/{ID}/attachments", attachments.list_attachments),
    ("GET", f"/notes/{ID}/attachments/{NAME}", attachments.download),
    ("DELETE", f"/notes/{ID}/attachments/{NAME}", attachments.delete_attachment),
    ("POST", f"/notes/{ID}/share", sharing.share),
    ("DELETE", f"/notes/{ID}/share", sharing.revoke),
    ("GET", f"/shared/{NAME}", sharing.shared_page),
    ("POST", f"/notes/{ID}/time", timesheet.add_entry),
    ("GET", f"/notes/{ID}/time", timesheet.list_entries),
    ("DELETE", f"/notes/{ID}/time/{ID}", timesheet.delete_entry),
    ("GET", "/report", reports.report),
]


def find_handler(method: str, path: str) -> tuple[Handler, list[str]]:
    """The handler, and the parts of the path that it takes as arguments."""
    for route_method, pattern, handler in ROUTES:
        if route_method == method and (match := re.fullmatch(pattern, path)):
            return handler, [unquote(part) for part in match.groups()]
    raise ApiError(404, "no such path")
