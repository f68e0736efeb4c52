"""The state of the stockroom at one moment."""

from collections import defaultdict

from stockroomlib import lots
from stockroomlib.amounts import Amount, priced, total
from stockroomlib.lots import Parcel
from stockroomlib.records import HOME, Opening


class Stock:
    def __init__(self, openings: list[Opening]) -> None:
        self._shelves: dict[tuple[str, str], Parcel] = defaultdict(dict)
        self._costs = {opening.sku: opening.cost for opening in openings}
        self._local_costs: dict[tuple[str, str], str] = {}
        for sku, quantity, cost in openings:
            self.change(sku, HOME, {lots.OPENING: priced(quantity, cost)})

    def shelf(self, sku: str, at: str) -> Parcel:
        return self._shelves[sku, at]

    def held(self, sku: str, at: str) -> Amount:
        return total(self.shelf(sku, at).values())

    def usable(self, sku: str, at: str, date: str) -> int:
        return total(lots.usable(self.shelf(sku, at), date).values()).quantity

    def change(self, sku: str, at: str, parcel: Parcel) -> None:
        shelf = self.shelf(sku, at)
        for lot, amount in parcel.items():
            shelf[lot] = shelf.get(lot, Amount()) + amount
            if not shelf[lot].quantity:
                del shelf[lot]

    def note_cost(self, sku: str, at: str, cost: str) -> None:
        self._costs[sku] = self._local_costs[sku, at] = cost

    def latest_cost(self, sku: str, at: str) -> str:
        return self._local_costs.get((sku, at), self._costs.get(sku, "0"))
