"""What each kind of movement does."""

from collections.abc import Callable, Sequence
from functools import partial

from stockroomlib import kits, lots
from stockroomlib.amounts import Amount, priced, total
from stockroomlib.dates import NEVER
from stockroomlib.faults import Fault
from stockroomlib.orders import Order
from stockroomlib.posting import Posting
from stockroomlib.records import HOME


def receive(
    posting: Posting, sku: str, quantity: int, cost: str, at: str = HOME, expires: str = NEVER
) -> None:
    if expires < posting.date:
        raise Fault("already-expired", expires)
    posting.create(sku, at, priced(quantity, cost), expires)
    posting.stock.note_cost(sku, at, cost)


def ship(posting: Posting, sku: str, quantity: int, at: Sequence[str] = (HOME,)) -> None:
    for location in at:
        if units := min(quantity, posting.available(sku, location)):
            posting.take(sku, location, units)
            quantity -= units
    if quantity:
        raise Fault("insufficient-stock", sku)


def count(posting: Posting, sku: str, quantity: int, at: str = HOME) -> None:
    extra = quantity - posting.stock.held(sku, at).quantity
    if extra < 0:
        posting.remove(sku, at, lots.pick(posting.stock.shelf(sku, at), -extra))
    else:
        posting.create(sku, at, priced(extra, posting.stock.latest_cost(sku, at)))


def move(posting: Posting, sku: str, quantity: int, source: str, target: str) -> None:
    if source == target:
        raise Fault("same-location", source)
    posting.put(sku, target, posting.take(sku, source, quantity))


def build(posting: Posting, kit: kits.Kit, quantity: int, at: str = HOME) -> None:
    sku, _ = kit
    needs = kits.withdrawals(kit, quantity, partial(posting.available, at=at))
    parcels = [posting.take(part, at, units) for part, units in sorted(needs.items())]
    used = total(amount for parcel in parcels for amount in parcel.values())
    expires = min(lot.expires for parcel in parcels for lot in parcel)
    posting.create(sku, at, Amount(quantity, used.cents), expires)


def unbuild(posting: Posting, kit: kits.Kit, quantity: int, at: str = HOME) -> None:
    sku, recipes = kit
    taken = posting.take(sku, at, quantity)
    unshared = Amount(quantity * sum(recipes[sku].values()), total(taken.values()).cents)
    for part, units in recipes[sku].items():
        share = unshared.part(quantity * units)
        posting.create(part, at, share, min(taken).expires)
        unshared += -share


def scrap(posting: Posting, sku: str, at: str = HOME) -> None:
    shelf = posting.stock.shelf(sku, at)
    usable = lots.usable(shelf, posting.date)
    posting.remove(sku, at, {lot: amount for lot, amount in shelf.items() if lot not in usable})


def order(posting: Posting, items: dict[str, int], at: str = HOME, priority: int = 0) -> None:
    placed = Order(posting.movement.ref, posting.date, at, priority, dict(items))
    posting.stock.orders.place(placed)
    posting.remarks.extend(map(str, posting.stock.shares(placed, posting.date)))


def fulfil(posting: Posting, ref: str) -> None:
    placed = posting.stock.orders.find_open(ref, posting.date)
    for sku, reserved, _ in posting.stock.shares(placed, posting.date):
        if reserved:
            posting.pick(sku, placed.at, reserved)
            placed.deliver(sku, reserved)
    if not posting.changes:
        raise Fault("insufficient-stock", f"nothing is reserved for {ref}")


def cancel(posting: Posting, ref: str) -> None:
    posting.stock.orders.find_open(ref, posting.date).wanted.clear()
    posting.remarks.append(f"cancels {ref}")


RULES: dict[str, Callable[..., None]] = {
    "receive": receive,
    "ship": ship,
    "count": count,
    "move": move,
    "build": build,
    "unbuild": unbuild,
    "scrap": scrap,
    "order": order,
    "fulfil": fulfil,
    "cancel": cancel,
}
