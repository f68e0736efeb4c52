"""The records that have no date, and the checks that a name is among them."""

from stockroomlib import fields, kits
from stockroomlib.faults import Fault
from stockroomlib.records import HOME, Item, Records


class Catalogue:
    def __init__(self, records: Records) -> None:
        self.items = records.items
        self._opened = records.locations
        self._recipes = records.recipes

    def add(self, sku: str, name: str, reorder: int = 0) -> list[str]:
        if sku in self.items:
            raise Fault("duplicate-item", sku)
        self.items[sku] = Item(name=name, reorder=reorder)
        return [f"added {sku}"]

    def edit(self, sku: str, at: str | None = None, **changes: str | int) -> list[str]:
        item = self.items[sku]
        if at and "reorder" in changes:
            item.setdefault("local_reorder", {})[at] = changes.pop("reorder")
        item.update(changes)
        return [f"updated {sku}"]

    def item(self, text: str) -> str:
        sku = fields.sku(text)
        if sku not in self.items:
            raise Fault("unknown-item", sku)
        return sku

    def level(self, sku: str, at: str | None) -> int:
        item = self.items[sku]
        return item.get("local_reorder", {}).get(at, 0) if at else item["reorder"]

    def locations(self, only: str | None = None) -> list[str]:
        """The locations that a report covers, in the order in which it prints them."""
        return [only] if only else [HOME, *sorted(self._opened)]

    def open_location(self, name: str) -> list[str]:
        if name in self.locations():
            raise Fault("duplicate-location", name)
        self._opened.append(name)
        return [f"opened {name}"]

    def location(self, text: str) -> str:
        if text not in self.locations():
            raise Fault("unknown-location", text)
        return text

    def route(self, text: str) -> list[str]:
        stops = [self.location(name) for name in text.split(",")]
        if len(set(stops)) < len(stops):
            raise Fault("same-location", text)
        return stops

    def parts(self, words: list[str]) -> dict[str, int]:
        parts = {}
        for word in words:
            if word.count(":") != 1:
                raise Fault("bad-part", word)
            sku, quantity = word.split(":")
            parts[self.item(sku)] = fields.quantity(quantity)
        if len(parts) < len(words):
            raise Fault("bad-part", "an item is listed twice")
        return parts

    def define(self, sku: str, parts: dict[str, int]) -> list[str]:
        kits.check(self._recipes | {sku: parts})
        self._recipes[sku] = parts
        return [f"defined {sku}"]

    def kit(self, text: str) -> kits.Kit:
        sku = self.item(text)
        if sku not in self._recipes:
            raise Fault("not-a-kit", sku)
        return sku, kits.under(self._recipes, sku)
