"""The commands that only look."""

from typing import NamedTuple

from stockroomlib.amounts import money
from stockroomlib.catalogue import Catalogue
from stockroomlib.ledger import Ledger
from stockroomlib.records import OldEntry


class View(NamedTuple):
    """What a report sees."""

    catalogue: Catalogue
    old_log: list[OldEntry]
    ledger: Ledger


def listing(view: View) -> list[str]:
    items = view.catalogue.items
    held = {sku: view.ledger.stock.held(sku) for sku in sorted(items)}
    lines = [f"{sku} {amount} {items[sku]['name']}" for sku, amount in held.items()]
    return [*lines, f"total {money(sum(amount.cents for amount in held.values()))}"]


def low(view: View) -> list[str]:
    rows = []
    for sku, item in view.catalogue.items.items():
        quantity, level = view.ledger.stock.held(sku).quantity, item["reorder"]
        if quantity < level:
            rows.append((quantity - level, sku, f"{sku} {quantity} {level}"))
    return [line for *_, line in sorted(rows)]


def history(view: View, sku: str) -> list[str]:
    old = [
        f"- {entry.date} {entry.kind} {entry.change} -"
        for entry in view.old_log
        if entry.sku == sku
    ]
    return old + [
        f"{posting.movement.ref} {posting.movement.date} {posting.movement.kind} {change.amount}"
        for posting in view.ledger.postings
        for change in posting.changes
        if change.sku == sku
    ]
