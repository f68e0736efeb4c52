"""Customers' orders, and the queue in which they stand."""

from typing import NamedTuple

from stockroomlib.dates import days_between
from stockroomlib.faults import Fault

HOLD_DAYS = int("{{ needle: hold_days }}")


class Order(NamedTuple):
    ref: str
    date: str
    at: str
    priority: int
    wanted: dict[str, int]

    def is_open(self, date: str) -> bool:
        return bool(self.wanted) and days_between(self.date, date) <= HOLD_DAYS

    def deliver(self, sku: str, quantity: int) -> None:
        self.wanted[sku] -= quantity
        if not self.wanted[sku]:
            del self.wanted[sku]


class Share(NamedTuple):
    """How an order stands for one item."""

    sku: str
    reserved: int
    backordered: int

    def __str__(self) -> str:
        return f"{self.sku} {self.reserved} {self.backordered}"


class OrderBook:
    def __init__(self) -> None:
        self._orders: dict[str, Order] = {}

    def place(self, order: Order) -> None:
        self._orders[order.ref] = order

    def find_open(self, ref: str, date: str) -> Order:
        if ref not in self._orders:
            raise Fault("unknown-order", ref)
        if not self._orders[ref].is_open(date):
            raise Fault("closed-order", ref)
        return self._orders[ref]

    def queue(self, date: str) -> list[Order]:
        waiting = (order for order in self._orders.values() if order.is_open(date))
        return sorted(waiting, key=lambda order: -order.priority)
