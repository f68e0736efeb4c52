"""The state of the stockroom at one moment."""

from collections import defaultdict

from stockroomlib.amounts import Amount, priced
from stockroomlib.records import Opening


class Stock:
    def __init__(self, openings: list[Opening]) -> None:
        self._held: dict[str, Amount] = defaultdict(Amount)
        self._costs: dict[str, str] = {}
        for sku, quantity, cost in openings:
            self.change(sku, priced(quantity, cost))
            self.note_cost(sku, cost)

    def held(self, sku: str) -> Amount:
        return self._held[sku]

    def change(self, sku: str, amount: Amount) -> None:
        self._held[sku] += amount

    def note_cost(self, sku: str, cost: str) -> None:
        self._costs[sku] = cost

    def latest_cost(self, sku: str) -> str:
        return self._costs.get(sku, "0")
