"""Accept and void movements, and keep the ledger true to the timeline."""

from bisect import bisect
from typing import Any

from stockroomlib import dates
from stockroomlib.faults import Fault
from stockroomlib.ledger import Ledger
from stockroomlib.records import Movement, Records

WINDOW_DAYS = int("{{ needle: window_days }}")


class Journal:
    def __init__(self, records: Records) -> None:
        self._records = records
        self._timeline = records.movements
        self._ledger = Ledger(records.openings, self._timeline)

    def as_of(self, date: str) -> Ledger:
        seen = [movement for movement in self._timeline if movement.date <= date]
        return Ledger(self._records.openings, seen)

    def enter(self, kind: str, date: str | None = None, **details: Any) -> list[str]:
        number = len(self._timeline) + len(self._records.voided) + 1
        movement = Movement(dates.or_today(date), number, kind, details)
        self._check_date(movement.date)
        place = bisect(self._timeline, movement)
        later = self._timeline[place:]
        ledger = self.as_of(movement.date) if later else self._ledger
        lines = ledger.post(movement).lines()
        self._timeline.insert(place, movement)
        if later:
            ledger.replay(later)
            lines += self._adopt(ledger)
        return lines

    def void(self, ref: str) -> list[str]:
        movement = next((entered for entered in self._timeline if entered.ref == ref), None)
        if movement is None:
            raise Fault("unknown-movement", ref)
        self._check_date(movement.date)
        self._timeline.remove(movement)
        self._records.voided.append(ref)
        return [f"voided {ref}", *self._adopt(Ledger(self._records.openings, self._timeline))]

    def _check_date(self, date: str) -> None:
        if any(date < entry.date for entry in self._records.old_log):
            raise Fault("out-of-order", "the old log has a later date")
        if self._timeline and dates.days_between(date, self._timeline[-1].date) > WINDOW_DAYS:
            raise Fault("out-of-order", f"{date} is too long ago")

    def _adopt(self, ledger: Ledger) -> list[str]:
        """Go on with a ledger that was worked out anew, and say what it revises."""
        before = {posting.movement.ref: posting.effects() for posting in self._ledger.postings}
        after = {posting.movement.ref: posting.effects() for posting in ledger.postings}
        self._ledger = ledger
        return [f"revised {ref}" for ref, now in after.items() if before.get(ref, now) != now]
