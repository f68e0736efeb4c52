"""The commands that only look."""

from typing import NamedTuple

from stockroomlib import kits
from stockroomlib.amounts import Amount, money, total
from stockroomlib.catalogue import Catalogue
from stockroomlib.ledger import Ledger
from stockroomlib.records import HOME, OldEntry


class View(NamedTuple):
    """What a report sees."""

    catalogue: Catalogue
    old_log: list[OldEntry]
    ledger: Ledger

    def held(self, sku: str, at: str | None) -> Amount:
        return total(self.ledger.stock.held(sku, place) for place in self.catalogue.locations(at))


def listing(view: View, at: str | None = None) -> list[str]:
    items = view.catalogue.items
    held = {sku: view.held(sku, at) for sku in sorted(items)}
    lines = [f"{sku} {amount} {items[sku]['name']}" for sku, amount in held.items()]
    return [*lines, f"total {money(total(held.values()).cents)}"]


def low(view: View, at: str | None = None) -> list[str]:
    rows = []
    for sku in view.catalogue.items:
        quantity = view.held(sku, at).quantity
        level = view.catalogue.level(sku, at)
        if quantity < level:
            rows.append((quantity - level, sku, f"{sku} {quantity} {level}"))
    return [line for *_, line in sorted(rows)]


def history(view: View, sku: str, at: str | None = None) -> list[str]:
    places = view.catalogue.locations(at)
    old = [
        f"- {entry.date} {entry.kind} {entry.change} -"
        for entry in view.old_log
        if entry.sku == sku and HOME in places
    ]
    return old + [
        f"{posting.movement.ref} {posting.movement.date} {posting.movement.kind} {change.amount}"
        for posting in view.ledger.postings
        for change in posting.changes
        if change.sku == sku and change.at in places
    ]


def where(view: View, sku: str) -> list[str]:
    held = {place: view.held(sku, place) for place in view.catalogue.locations()}
    return [f"{place} {amount}" for place, amount in held.items() if amount.quantity]


def buildable(view: View, kit: kits.Kit, at: str = HOME) -> list[str]:
    return [str(kits.most(kit, lambda sku: view.held(sku, at).quantity))]
