"""Bearer tokens. Only their digests are stored."""

import hashlib
import secrets
import sqlite3

from jotterapp.web import ApiError, Request


def issue_token(db: sqlite3.Connection, user_id: int) -> str:
    token = secrets.token_urlsafe(32)
    db.execute("INSERT INTO tokens (digest, user_id) VALUES (?, ?)", (digest(token), user_id))
    return token


def end_token(request: Request) -> None:
    request.db.execute("DELETE FROM tokens WHERE digest = ?", (digest(bearer_token(request)),))


def current_user(request: Request) -> sqlite3.Row:
    user: sqlite3.Row | None = request.db.execute(
        "SELECT users.* FROM tokens JOIN users ON users.id = user_id WHERE digest = ?",
        (digest(bearer_token(request)),),
    ).fetchone()
    if user is None:
        raise ApiError(401, "a valid token is required")
    return user


def bearer_token(request: Request) -> str:
    scheme, _, token = request.authorization.partition(" ")
    return token if scheme.lower() == "bearer" else ""


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
