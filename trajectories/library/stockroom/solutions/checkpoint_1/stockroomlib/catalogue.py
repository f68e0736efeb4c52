"""The records that have no date, and the checks that a name is among them."""

from stockroomlib import fields
from stockroomlib.faults import Fault
from stockroomlib.records import Item, Records


class Catalogue:
    def __init__(self, records: Records) -> None:
        self.items = records.items

    def add(self, sku: str, name: str, reorder: int = 0) -> list[str]:
        if sku in self.items:
            raise Fault("duplicate-item", sku)
        self.items[sku] = Item(name=name, reorder=reorder)
        return [f"added {sku}"]

    def edit(self, sku: str, **changes: str | int) -> list[str]:
        self.items[sku].update(changes)
        return [f"updated {sku}"]

    def item(self, text: str) -> str:
        sku = fields.sku(text)
        if sku not in self.items:
            raise Fault("unknown-item", sku)
        return sku
