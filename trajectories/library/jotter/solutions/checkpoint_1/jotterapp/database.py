"""Opens the database, and brings its schema up to date."""

import sqlite3
from pathlib import Path

MIGRATIONS = Path(__file__).parent / "migrations"


def open_database(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, check_same_thread=False)
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = NORMAL")
    db.execute("PRAGMA foreign_keys = ON")
    migrate(db)
    return db


def migrate(db: sqlite3.Connection) -> None:
    applied = db.execute("PRAGMA user_version").fetchone()[0]
    pending = sorted(MIGRATIONS.glob("*.sql"))[applied:]
    for version, file in enumerate(pending, start=applied + 1):
        script = file.read_text("utf-8")
        db.executescript(f"BEGIN; {script} PRAGMA user_version = {version}; COMMIT;")
