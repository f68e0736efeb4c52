"""The commands that only look."""

from functools import partial
from typing import NamedTuple

from stockroomlib import kits
from stockroomlib.amounts import Amount, money, total
from stockroomlib.catalogue import Catalogue
from stockroomlib.dates import NEVER, days_between
from stockroomlib.ledger import Ledger
from stockroomlib.records import HOME, OldEntry

WARNING_DAYS = int("{{ needle: warning_days }}")


class View(NamedTuple):
    """What a report sees."""

    catalogue: Catalogue
    old_log: list[OldEntry]
    ledger: Ledger
    date: str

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
    return [str(kits.most(kit, partial(view.ledger.stock.usable, at=at, date=view.date)))]


def lots(view: View, sku: str, at: str | None = None) -> list[str]:
    return [line for _, line in _lot_lines(view, sku, at)]


def expiring(view: View, within: int = WARNING_DAYS) -> list[str]:
    rows = [
        (expires, f"{sku} {line}")
        for sku in sorted(view.catalogue.items)
        for expires, line in _lot_lines(view, sku, None)
        if expires != NEVER and days_between(view.date, expires) <= within
    ]
    return [line for _, line in sorted(rows, key=lambda row: row[0])]


def _lot_lines(view: View, sku: str, at: str | None) -> list[tuple[str, str]]:
    """The expiry date and the printed line of each of an item's lots."""
    return [
        (lot.expires, f"{place} {lot.name} {lot.expires} {amount}")
        for place in view.catalogue.locations(at)
        for lot, amount in sorted(view.ledger.stock.shelf(sku, place).items())
    ]
