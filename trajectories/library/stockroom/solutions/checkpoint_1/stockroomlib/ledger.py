"""Play movements on the opening stock."""

from stockroomlib.posting import Posting
from stockroomlib.records import Movement, Opening
from stockroomlib.rules import RULES
from stockroomlib.stock import Stock


class Ledger:
    def __init__(self, openings: list[Opening], movements: list[Movement]) -> None:
        self.stock = Stock(openings)
        self.postings: list[Posting] = []
        for movement in movements:
            self.post(movement)

    def post(self, movement: Movement) -> Posting:
        posting = Posting(self.stock, movement)
        RULES[movement.kind](posting, **movement.details)
        self.postings.append(posting)
        return posting
