"""What each kind of movement does."""

from collections.abc import Callable, Sequence

from stockroomlib.amounts import priced
from stockroomlib.faults import Fault
from stockroomlib.posting import Posting
from stockroomlib.records import HOME


def receive(posting: Posting, sku: str, quantity: int, cost: str, at: str = HOME) -> None:
    posting.put(sku, at, priced(quantity, cost))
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
        posting.take(sku, at, -extra)
    else:
        posting.put(sku, at, priced(extra, posting.stock.latest_cost(sku, at)))


def move(posting: Posting, sku: str, quantity: int, source: str, target: str) -> None:
    if source == target:
        raise Fault("same-location", source)
    posting.put(sku, target, posting.take(sku, source, quantity))


RULES: dict[str, Callable[..., None]] = {
    "receive": receive,
    "ship": ship,
    "count": count,
    "move": move,
}
