"""What only admins may do."""

import sqlite3
from typing import Any

from jotterapp.tokens import current_user
from jotterapp.web import ApiError, Request, Response, json_response


def require_admin(request: Request) -> None:
    user = current_user(request)
    if not user["admin"]:
        raise ApiError(403, "only admins may do that")


def show_user(user: sqlite3.Row) -> dict[str, Any]:
    return {
        "name": user["name"],
        "admin": bool(user["admin"]),
        "suspended": bool(user["suspended"]),
    }


def list_users(request: Request) -> Response:
    require_admin(request)
    users = request.db.execute("SELECT * FROM users ORDER BY name")
    return json_response(200, {"users": [show_user(user) for user in users]})


def suspend(request: Request, name: str) -> Response:
    return set_suspended(request, name, True)


def reinstate(request: Request, name: str) -> Response:
    return set_suspended(request, name, False)


def set_suspended(request: Request, name: str, suspended: bool) -> Response:
    require_admin(request)
    request.db.execute("UPDATE users SET suspended = ? WHERE name = ?", (suspended, name))
    user = request.db.execute("SELECT * FROM users WHERE name = ?", (name,)).fetchone()
    if user is None:
        raise ApiError(404, "no such user")
    return json_response(200, show_user(user))
