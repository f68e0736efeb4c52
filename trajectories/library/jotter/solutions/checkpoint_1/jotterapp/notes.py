"""Notes, each private to its owner."""

import sqlite3
from typing import Any

from jotterapp.tokens import current_user
from jotterapp.web import ApiError, Request, Response, json_fields, json_response, text_field


def own_note(request: Request, note_id: str) -> sqlite3.Row:
    """The note, provided that it belongs to whoever is asking."""
    user = current_user(request)
    note: sqlite3.Row | None = request.db.execute(
        "SELECT * FROM notes WHERE id = ?", (note_id,)
    ).fetchone()
    if note is None or note["owner_id"] != user["id"]:
        raise ApiError(404, "no such note")
    return note


def show_note(note: sqlite3.Row) -> dict[str, Any]:
    return {"id": note["id"], "title": note["title"], "body": note["body"]}


def parse_content(fields: dict[str, Any]) -> dict[str, Any]:
    title = text_field(fields, "title")
    if not title.strip():
        raise ApiError(400, "the title must not be blank")
    return {"title": title, "body": text_field(fields, "body", "")}


def create_note(request: Request) -> Response:
    user = current_user(request)
    content = parse_content(json_fields(request))
    note_id = request.db.execute(
        "INSERT INTO notes (owner_id, title, body) VALUES (?, ?, ?)",
        (user["id"], content["title"], content["body"]),
    ).lastrowid
    return json_response(201, {"id": note_id, **content})


def list_notes(request: Request) -> Response:
    user = current_user(request)
    notes = request.db.execute("SELECT * FROM notes WHERE owner_id = ? ORDER BY id", (user["id"],))
    return json_response(200, {"notes": [show_note(note) for note in notes]})


def read_note(request: Request, note_id: str) -> Response:
    return json_response(200, show_note(own_note(request, note_id)))


def change_note(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    content = parse_content(show_note(note) | json_fields(request))
    request.db.execute(
        "UPDATE notes SET title = ?, body = ? WHERE id = ?",
        (content["title"], content["body"], note["id"]),
    )
    return json_response(200, {"id": note["id"], **content})


def delete_note(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    request.db.execute("DELETE FROM notes WHERE id = ?", (note["id"],))
    return Response(204)
