"""What a journal can say."""

from typing import NamedTuple


class Share(NamedTuple):
    """A person or a group, with either a weight or a fixed amount."""

    name: str
    weight: int = 1
    fixed: int | None = None


class Group(NamedTuple):
    name: str
    members: list


class Transfer(NamedTuple):
    """An expense or a payment. A payment is an expense for one other person."""

    kind: str
    payer: str
    amount: int
    shares: list
