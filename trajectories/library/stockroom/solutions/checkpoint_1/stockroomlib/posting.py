"""One movement's work on the stock, and the lines that it leaves."""

from typing import NamedTuple

from stockroomlib.amounts import Amount
from stockroomlib.faults import Fault
from stockroomlib.records import Movement
from stockroomlib.stock import Stock


class Change(NamedTuple):
    sku: str
    amount: Amount


class Posting:
    def __init__(self, stock: Stock, movement: Movement) -> None:
        self.stock = stock
        self.movement = movement
        self.changes: list[Change] = []

    def lines(self) -> list[str]:
        return [f"{self.movement.ref} {change.sku} {change.amount}" for change in self.changes]

    def put(self, sku: str, amount: Amount) -> None:
        self.stock.change(sku, amount)
        self.changes.append(Change(sku, amount))

    def take(self, sku: str, quantity: int) -> None:
        held = self.stock.held(sku)
        if quantity > held.quantity:
            raise Fault("insufficient-stock", sku)
        self.put(sku, -held.part(quantity))
