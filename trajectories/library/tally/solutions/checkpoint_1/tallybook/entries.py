"""What a journal can say."""

from typing import NamedTuple


class Transfer(NamedTuple):
    """An expense or a payment. A payment is an expense for one other person."""

    kind: str
    payer: str
    amount: int
    people: list
