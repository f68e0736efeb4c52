"""Bring the files of the first version into the present layout."""

from typing import Any

from stockroomlib.records import Item, OldEntry, Opening


def upgraded(data: dict[str, Any]) -> dict[str, Any]:
    """`data` must have been read with its floats left as text."""
    items = data["items"].items()
    return {
        "items": {
            sku: Item(name=old["name"], reorder=int(old.get("reorder", 0))) for sku, old in items
        },
        "openings": [Opening(sku, old["qty"], str(old["cost"])) for sku, old in items],
        "old_log": [_entry(old) for old in data["log"]],
        "movements": [],
    }


def _entry(old: dict[str, Any]) -> OldEntry:
    if old["op"] == "adj":
        return OldEntry(old["item"], old["date"], "count", old["diff"])
    kind, sign = {"in": ("receive", 1), "out": ("ship", -1)}[old["op"]]
    return OldEntry(old["sku"], old["date"], kind, sign * old["qty"])
