"""One movement's work on the stock, and the lines that it leaves."""

from typing import NamedTuple

from stockroomlib.amounts import Amount
from stockroomlib.faults import Fault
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

    def lines(self) -> list[str]:
        return [f"{self.movement.ref} {change.sku} {change.amount}" for change in self.changes]

    def available(self, sku: str, at: str) -> int:
        return self.stock.held(sku, at).quantity

    def put(self, sku: str, at: str, amount: Amount) -> None:
        self.stock.change(sku, at, amount)
        self.changes.append(Change(sku, at, amount))

    def take(self, sku: str, at: str, quantity: int) -> Amount:
        if quantity > self.available(sku, at):
            raise Fault("insufficient-stock", f"{sku} at {at}")
        taken = self.stock.held(sku, at).part(quantity)
        self.put(sku, at, -taken)
        return taken
