"""The steps of all sites, kept in order in a database."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from roombooklib.model import Booking, Room, Status, Step


class Journal:
    def __init__(self, folder: Path | None) -> None:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        path = folder / "journal.sqlite" if folder else ":memory:"
        self.database = sqlite3.connect(path, check_same_thread=False)
        self.database.execute("CREATE TABLE IF NOT EXISTS steps (site TEXT, step TEXT)")

    def append(self, site: str, step: Step) -> None:
        with self.database:
            self.database.execute(
                "INSERT INTO steps VALUES (?, ?)", (site, json.dumps(asdict(step)))
            )

    def __iter__(self) -> Iterator[tuple[str, Step]]:
        for site, text in self.database.execute("SELECT site, step FROM steps ORDER BY rowid"):
            saved = json.loads(text)
            rooms = [Room(**room) for room in saved["rooms"]]
            bookings = [
                Booking(**each | {"status": Status(each["status"])}) for each in saved["bookings"]
            ]
            yield site, Step(saved["at"], saved["by"], rooms, bookings)
