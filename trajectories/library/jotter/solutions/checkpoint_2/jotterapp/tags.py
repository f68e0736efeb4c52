"""The tags on a note."""

import re
import sqlite3

from jotterapp.web import ApiError

TAG = re.compile(r"[a-z0-9-]{1,30}")


def parse_tags(value: object) -> list[str]:
    if not isinstance(value, list):
        raise ApiError(400, "tags must be a list")
    if not all(isinstance(tag, str) and TAG.fullmatch(tag) for tag in value):
        raise ApiError(400, "a tag is 1 to 30 lower-case letters, digits or -")
    return sorted(set(value))


def load_tags(db: sqlite3.Connection, note_id: int) -> list[str]:
    rows = db.execute("SELECT tag FROM tags WHERE note_id = ? ORDER BY tag", (note_id,))
    return [row["tag"] for row in rows]


def save_tags(db: sqlite3.Connection, note_id: int, tags: list[str]) -> None:
    db.execute("DELETE FROM tags WHERE note_id = ?", (note_id,))
    db.executemany(
        "INSERT INTO tags (note_id, tag) VALUES (?, ?)", [(note_id, tag) for tag in tags]
    )
