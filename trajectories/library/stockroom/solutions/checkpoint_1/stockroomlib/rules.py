"""What each kind of movement does."""

from collections.abc import Callable

from stockroomlib.amounts import priced
from stockroomlib.posting import Posting


def receive(posting: Posting, sku: str, quantity: int, cost: str) -> None:
    posting.put(sku, priced(quantity, cost))
    posting.stock.note_cost(sku, cost)


def count(posting: Posting, sku: str, quantity: int) -> None:
    extra = quantity - posting.stock.held(sku).quantity
    if extra < 0:
        posting.take(sku, -extra)
    else:
        posting.put(sku, priced(extra, posting.stock.latest_cost(sku)))


RULES: dict[str, Callable[..., None]] = {"receive": receive, "ship": Posting.take, "count": count}
