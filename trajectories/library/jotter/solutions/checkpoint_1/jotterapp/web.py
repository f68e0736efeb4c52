"""What handlers receive, return and raise."""

import json
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

from jotterapp.settings import Settings


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Request(NamedTuple):
    query: dict[str, str]
    authorization: str
    body: bytes
    db: sqlite3.Connection
    settings: Settings
    data: Path


class Response(NamedTuple):
    status: int
    body: bytes = b""
    content_type: str = "application/json"


def json_response(status: int, content: object) -> Response:
    return Response(status, json.dumps(content).encode())


def error_response(status: int, message: str) -> Response:
    return json_response(status, {"error": message})


def json_fields(request: Request) -> dict[str, Any]:
    try:
        fields = json.loads(request.body.decode())
    except (ValueError, RecursionError):
        raise ApiError(400, "the body is not valid JSON") from None
    if not isinstance(fields, dict):
        raise ApiError(400, "the body must be a JSON object")
    return fields


def text_field(fields: dict[str, Any], name: str, default: str | None = None) -> str:
    """A field without a default is required."""
    value = fields.get(name, default)
    if not isinstance(value, str):
        raise ApiError(400, f"{name} must be a string")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise ApiError(400, f"{name} is not valid Unicode") from None
    return value
