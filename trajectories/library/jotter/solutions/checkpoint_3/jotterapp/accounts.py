"""Registering, logging in and logging out."""

import hmac
import re
import sqlite3
from typing import Any

from jotterapp.passwords import hash_password, password_matches
from jotterapp.tokens import current_user, end_token, issue_token, require_active
from jotterapp.web import ApiError, Request, Response, json_fields, json_response, text_field

NAME = re.compile(r"[a-z0-9_-]{1,40}")
MIN_PASSWORD_LENGTH = 8


def register(request: Request) -> Response:
    fields = json_fields(request)
    name, password = text_field(fields, "name"), text_field(fields, "password")
    if not NAME.fullmatch(name):
        raise ApiError(400, "a name is 1 to 40 lower-case letters, digits, _ or -")
    if len(password) < MIN_PASSWORD_LENGTH:
        raise ApiError(400, f"a password has at least {MIN_PASSWORD_LENGTH} characters")
    admin = grants_admin(fields, request.settings.admin_key)
    password_hash = hash_password(password, request.settings.password_iterations)
    try:
        request.db.execute(
            "INSERT INTO users (name, password_hash, admin) VALUES (?, ?, ?)",
            (name, password_hash, admin),
        )
    except sqlite3.IntegrityError:
        raise ApiError(409, "that name is taken") from None
    return json_response(201, {"name": name, "admin": admin})


def grants_admin(fields: dict[str, Any], admin_key: str) -> bool:
    if "admin_key" not in fields:
        return False
    offered = text_field(fields, "admin_key")
    if not admin_key or not hmac.compare_digest(offered.encode(), admin_key.encode()):
        raise ApiError(403, "wrong admin key")
    return True


def log_in(request: Request) -> Response:
    fields = json_fields(request)
    name, password = text_field(fields, "name"), text_field(fields, "password")
    user = request.db.execute("SELECT * FROM users WHERE name = ?", (name,)).fetchone()
    if user is None or not password_matches(password, user["password_hash"]):
        raise ApiError(401, "wrong name or password")
    require_active(user)
    return json_response(200, {"token": issue_token(request.db, user["id"])})


def log_out(request: Request) -> Response:
    current_user(request)
    end_token(request)
    return Response(204)
