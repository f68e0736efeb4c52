"""Rooms and bookings. They never change: a changed one replaces the old."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    CONFIRMED = "confirmed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Room:
    name: str
    capacity: int


@dataclass(frozen=True)
class Booking:
    id: int
    owner: str
    room: str
    start: int
    end: int
    title: str = ""
    attendees: int = 1
    priority: int = 0
    status: Status = Status.CONFIRMED

    @property
    def is_open(self) -> bool:
        return self.status == Status.CONFIRMED
