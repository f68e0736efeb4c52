"""The state of the stockroom at one moment."""

from collections import defaultdict

from stockroomlib.amounts import Amount, priced
from stockroomlib.records import HOME, Opening


class Stock:
    def __init__(self, openings: list[Opening]) -> None:
        self._held: dict[tuple[str, str], Amount] = defaultdict(Amount)
        self._costs = {opening.sku: opening.cost for opening in openings}
        self._local_costs: dict[tuple[str, str], str] = {}
        for sku, quantity, cost in openings:
            self.change(sku, HOME, priced(quantity, cost))

    def held(self, sku: str, at: str) -> Amount:
        return self._held[sku, at]

    def change(self, sku: str, at: str, amount: Amount) -> None:
        self._held[sku, at] += amount

    def note_cost(self, sku: str, at: str, cost: str) -> None:
        self._costs[sku] = self._local_costs[sku, at] = cost

    def latest_cost(self, sku: str, at: str) -> str:
        return self._local_costs.get((sku, at), self._costs.get(sku, "0"))
