"""Notes, each private to its owner."""

import sqlite3
from typing import Any, cast

from jotterapp.files import remove_note_folder
from jotterapp.tags import load_tags, parse_tags, save_tags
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


def show_note(db: sqlite3.Connection, note: sqlite3.Row) -> dict[str, Any]:
    tags = load_tags(db, note["id"])
    return {"id": note["id"], "title": note["title"], "body": note["body"], "tags": tags}


def parse_content(fields: dict[str, Any]) -> dict[str, Any]:
    title = text_field(fields, "title")
    if not title.strip():
        raise ApiError(400, "the title must not be blank")
    tags = parse_tags(fields.get("tags", []))
    return {"title": title, "body": text_field(fields, "body", ""), "tags": tags}


def create_note(request: Request) -> Response:
    user = current_user(request)
    content = parse_content(json_fields(request))
    note_id = request.db.execute(
        "INSERT INTO notes (owner_id, title, body) VALUES (?, ?, ?)",
        (user["id"], content["title"], content["body"]),
    ).lastrowid
    save_tags(request.db, cast(int, note_id), content["tags"])
    return json_response(201, {"id": note_id, **content})


def read_note(request: Request, note_id: str) -> Response:
    return json_response(200, show_note(request.db, own_note(request, note_id)))


def change_note(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    content = parse_content(show_note(request.db, note) | json_fields(request))
    request.db.execute(
        "UPDATE notes SET title = ?, body = ? WHERE id = ?",
        (content["title"], content["body"], note["id"]),
    )
    save_tags(request.db, note["id"], content["tags"])
    return json_response(200, {"id": note["id"], **content})


def delete_note(request: Request, note_id: str) -> Response:
    note = own_note(request, note_id)
    request.db.execute("DELETE FROM notes WHERE id = ?", (note["id"],))
    remove_note_folder(request.data, note["id"])
    return Response(204)
