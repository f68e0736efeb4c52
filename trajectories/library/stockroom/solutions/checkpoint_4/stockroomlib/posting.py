"""One movement's work on the stock, and the lines that it leaves."""

from typing import NamedTuple

from stockroomlib import lots
from stockroomlib.amounts import Amount, total
from stockroomlib.dates import NEVER
from stockroomlib.faults import Fault
from stockroomlib.lots import Lot, Parcel
from stockroomlib.records import Movement
from stockroomlib.stock import Stock


class Change(NamedTuple):
    sku: str
    at: str
    amount: Amount


class Posting:
    def __init__(self, stock: Stock, movement: Movement) -> None:
        self.stock = stock
        self.movement = movement
        self.changes: list[Change] = []
        self.date = movement.date

    def lines(self) -> list[str]:
        return [f"{self.movement.ref} {change.sku} {change.amount}" for change in self.changes]

    def available(self, sku: str, at: str) -> int:
        return self.stock.usable(sku, at, self.date)

    def put(self, sku: str, at: str, parcel: Parcel) -> None:
        self.stock.change(sku, at, parcel)
        self.changes.append(Change(sku, at, total(parcel.values())))

    def create(self, sku: str, at: str, amount: Amount, expires: str = NEVER) -> None:
        lot = Lot(expires, self.movement.number, self.movement.ref)
        self.put(sku, at, {lot: amount})

    def remove(self, sku: str, at: str, parcel: Parcel) -> None:
        self.put(sku, at, {lot: -amount for lot, amount in parcel.items()})

    def take(self, sku: str, at: str, quantity: int) -> Parcel:
        if quantity > self.available(sku, at):
            raise Fault("insufficient-stock", f"{sku} at {at}")
        parcel = lots.pick(lots.usable(self.stock.shelf(sku, at), self.date), quantity)
        self.remove(sku, at, parcel)
        return parcel
