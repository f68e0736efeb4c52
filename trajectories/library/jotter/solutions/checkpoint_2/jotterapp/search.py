"""The list of a user's notes: filtered, sorted and paged."""

import re
import sqlite3
import string

from jotterapp.notes import show_note
from jotterapp.tokens import current_user
from jotterapp.web import ApiError, Request, Response, json_response

MAX_LIMIT = 50
ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def list_notes(request: Request) -> Response:
    user = current_user(request)
    query = request.query
    notes = matching_notes(request.db, user["id"], query.get("q", ""), query.get("tag"))
    page = page_of(in_order(notes, query.get("sort", "created")), query)
    return json_response(200, {"notes": [show_note(request.db, note) for note in page]})


def matching_notes(
    db: sqlite3.Connection, owner_id: int, text: str, tag: str | None
) -> list[sqlite3.Row]:
    return db.execute(
        "SELECT * FROM notes WHERE owner_id = ?"
        " AND (instr(lower(title), lower(?)) OR instr(lower(body), lower(?)))"
        " AND (? IS NULL OR EXISTS (SELECT 1 FROM tags WHERE note_id = notes.id AND tag = ?))"
        " ORDER BY id",
        (owner_id, text, text, tag, tag),
    ).fetchall()


def in_order(notes: list[sqlite3.Row], sort: str) -> list[sqlite3.Row]:
    if sort == "created":
        return notes
    if sort == "title":
        return sorted(notes, key=lambda note: note["title"].translate(ASCII_LOWER))
    raise ApiError(400, "sort must be created or title")


def page_of(notes: list[sqlite3.Row], query: dict[str, str]) -> list[sqlite3.Row]:
    offset = whole_number("offset", query.get("offset", "0"))
    if "limit" not in query:
        return notes[offset:]
    limit = whole_number("limit", query["limit"])
    if not 1 <= limit <= MAX_LIMIT:
        raise ApiError(400, f"limit must be from 1 to {MAX_LIMIT}")
    return notes[offset : offset + limit]


def whole_number(name: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,100}", text):
        raise ApiError(400, f"{name} must be a whole number")
    return int(text)
