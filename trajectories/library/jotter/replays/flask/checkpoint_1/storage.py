"""What jotter keeps on disk: the SQLite database and the attachment files."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path

SCHEMA = """
CREATE TABLE IF NOT EXISTS users (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    salt BLOB NOT NULL,
    iterations INTEGER NOT NULL,
    password_hash BLOB NOT NULL,
    admin INTEGER NOT NULL,
    suspended INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS tokens (
    digest BLOB PRIMARY KEY,
    user_id INTEGER NOT NULL REFERENCES users
);
CREATE TABLE IF NOT EXISTS notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES users,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    tags TEXT NOT NULL,  -- sorted, separated by spaces
    share_key TEXT UNIQUE
);
CREATE INDEX IF NOT EXISTS notes_by_user ON notes (user_id);
CREATE TABLE IF NOT EXISTS time_entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    note_id INTEGER NOT NULL REFERENCES notes ON DELETE CASCADE,
    date TEXT NOT NULL,
    minutes INTEGER NOT NULL,
    billable_minutes INTEGER NOT NULL
);
CREATE INDEX IF NOT EXISTS time_entries_by_note ON time_entries (note_id, date);
"""


def connect(data_dir):
    """Opens a connection that commits each statement, unless told to BEGIN."""
    db = sqlite3.connect(data_dir / "jotter.db", timeout=30, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA foreign_keys = ON")
    return db


def initialise(data_dir):
    """Creates whatever is missing under data_dir, and returns an open connection."""
    data_dir.mkdir(parents=True, exist_ok=True)
    (data_dir / "attachments").mkdir(exist_ok=True)
    (data_dir / "incoming").mkdir(exist_ok=True)
    (data_dir / "jotter.db").touch(mode=0o600)
    db = connect(data_dir)
    db.execute("PRAGMA journal_mode = WAL")
    db.executescript(f"BEGIN; {SCHEMA} COMMIT;")
    return db


def is_plain_name(name):
    return (
        1 <= len(name.encode()) <= 100
        and name not in (".", "..")
        and not any(char in "/\\\x7f" or char < " " for char in name)
    )


class Attachments:
    """One note's files. The directory is the only record of them."""

    def __init__(self, data_dir, note_id):
        self.folder = data_dir / "attachments" / str(note_id)
        self.incoming = data_dir / "incoming"

    def _path(self, name):
        if not is_plain_name(name):
            raise FileNotFoundError(name)
        return self.folder / name

    def listing(self):
        found = []
        for path in sorted(self.folder.glob("*")):
            with suppress(FileNotFoundError):  # deleted while we were looking
                found.append({"name": path.name, "size": path.stat().st_size})
        return found

    def read(self, name):
        return self._path(name).read_bytes()

    def write(self, name, content):
        # Written elsewhere first, so that the backup job never sees half a file.
        with tempfile.TemporaryDirectory(dir=self.incoming) as scratch:
            draft = Path(scratch, "upload")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            self.folder.mkdir(exist_ok=True)
            draft.replace(self._path(name))

    def remove(self, name):
        self._path(name).unlink()

    def remove_all(self):
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)
