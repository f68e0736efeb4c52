"""Rooms and bookings. They never change: a changed one replaces the old."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

HOLD_MINUTES = int("{{ needle: hold }}")
NOTICE_MINUTES = int("{{ needle: notice }}")


class Status(StrEnum):
    CONFIRMED = "confirmed"
    HELD = "held"
    WAITING = "waiting"
    CANCELLED = "cancelled"
    EXPIRED = "expired"


@dataclass(frozen=True)
class Room:
    name: str
    capacity: int
    parts: list[str] = field(default_factory=list)
    turnaround: int = 0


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
    series: int | None = None
    exceptions: list[str] = field(default_factory=list)
    turnaround: int = 0
    hold: bool = False
    admitted_at: int = 0
    displaced_by: int | None = None
    version: int = 1

    @property
    def is_open(self) -> bool:
        return self.status not in (Status.CANCELLED, Status.EXPIRED)

    @property
    def place(self) -> tuple[str, int, int]:
        return self.room, self.start, self.end

    @property
    def cleared(self) -> int:
        """When its space can be used again."""
        return self.end + self.turnaround

    @property
    def occupies(self) -> bool:
        return self.status in (Status.CONFIRMED, Status.HELD)

    @property
    def deadline(self) -> int | None:
        """When it expires, if it is left as it is."""
        if self.status == Status.HELD:
            return min(self.admitted_at + HOLD_MINUTES, self.start)
        return self.start if self.status == Status.WAITING else None

    def has_started(self, now: int) -> bool:
        return self.start <= now

    def admitted(self, now: int) -> Self:
        """The booking once it has been given its space."""
        return replace(self, status=Status.HELD if self.hold else Status.CONFIRMED, admitted_at=now)

    @property
    def rank(self) -> tuple[int, int]:
        """Of those that need space, the one that sorts first is served first."""
        return -self.priority, self.id

    def yields_to(self, priority: int, now: int) -> bool:
        protected = self.status == Status.CONFIRMED and self.start <= now + NOTICE_MINUTES
        return self.priority < priority and not protected


@dataclass(frozen=True)
class Step:
    """What one request, or one moment of the clock, made or changed."""

    at: int
    by: str | None
    rooms: list[Room]
    bookings: list[Booking]
