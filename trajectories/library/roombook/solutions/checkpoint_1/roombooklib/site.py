"""The state of one site."""

from dataclasses import dataclass, field, replace
from typing import Self

from roombooklib.faults import require
from roombooklib.model import Booking, Room


@dataclass
class Site:
    rooms: dict[str, Room] = field(default_factory=dict)
    bookings: dict[int, Booking] = field(default_factory=dict)

    def draft(self) -> Self:
        """A copy to work on, which can be dropped if the request is refused."""
        return replace(self, rooms=dict(self.rooms), bookings=dict(self.bookings))

    def put(self, booking: Booking) -> None:
        self.bookings[booking.id] = booking

    def room(self, name: str) -> Room:
        require(name in self.rooms, "not_found")
        return self.rooms[name]

    def booking(self, number: str) -> Booking:
        require(int(number) in self.bookings, "not_found")
        return self.bookings[int(number)]
