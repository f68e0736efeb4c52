"""Accept new movements, in the order of their dates."""

from typing import Any

from stockroomlib import dates
from stockroomlib.faults import Fault
from stockroomlib.ledger import Ledger
from stockroomlib.records import Movement, Records


class Journal:
    def __init__(self, records: Records) -> None:
        self._records = records
        self.ledger = Ledger(records.openings, records.movements)

    def enter(self, kind: str, date: str | None = None, **details: Any) -> list[str]:
        movements = self._records.movements
        movement = Movement(dates.or_today(date), len(movements) + 1, kind, details)
        if any(movement.date < earlier.date for earlier in self._records.old_log + movements[-1:]):
            raise Fault("out-of-order", movement.date)
        lines = self.ledger.post(movement).lines()
        movements.append(movement)
        return lines
