"""Lots, and the order in which their units leave."""

from typing import NamedTuple

from stockroomlib.amounts import Amount
from stockroomlib.dates import NEVER


class Lot(NamedTuple):
    """Lots sort in picking order."""

    expires: str
    arrival: int
    name: str


OPENING = Lot(NEVER, 0, "-")

Parcel = dict[Lot, Amount]


def usable(parcel: Parcel, date: str) -> Parcel:
    return {lot: amount for lot, amount in parcel.items() if date <= lot.expires}


def pick(parcel: Parcel, quantity: int) -> Parcel:
    picked = {}
    for lot, amount in sorted(parcel.items()):
        if units := min(quantity, amount.quantity):
            picked[lot] = amount.part(units)
            quantity -= units
    return picked
