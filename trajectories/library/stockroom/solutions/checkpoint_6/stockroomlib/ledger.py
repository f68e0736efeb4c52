"""Play movements on the opening stock."""

from stockroomlib.faults import Fault
from stockroomlib.posting import Posting
from stockroomlib.records import Movement, Opening
from stockroomlib.rules import RULES
from stockroomlib.stock import Stock


class Ledger:
    def __init__(self, openings: list[Opening], movements: list[Movement]) -> None:
        self.stock = Stock(openings)
        self.postings: list[Posting] = []
        self.replay(movements)

    def replay(self, movements: list[Movement]) -> None:
        """Post movements that were accepted before, so that any failure is a conflict."""
        for movement in movements:
            try:
                self.post(movement)
            except Fault as fault:
                raise Fault("conflict", movement.ref) from fault

    def post(self, movement: Movement) -> Posting:
        posting = Posting(self.stock, movement)
        RULES[movement.kind](posting, **movement.details)
        self.postings.append(posting)
        return posting
