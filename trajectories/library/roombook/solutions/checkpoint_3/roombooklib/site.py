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

    def occurrences(self, series: int) -> list[Booking]:
        return [booking for booking in self.bookings.values() if booking.series == series]

    def next_series(self) -> int:
        return 1 + max((booking.series or 0 for booking in self.bookings.values()), default=0)

    def space(self, name: str) -> set[str]:
        """The basic rooms that a room covers."""
        return {basic for part in self.rooms[name].parts for basic in self.space(part)} or {name}

    def sharing(self, name: str) -> set[str]:
        """The rooms that share space with a room, itself included."""
        space = self.space(name)
        return {other for other in self.rooms if space & self.space(other)}

    def turnaround(self, name: str) -> int:
        """The effective turnaround of a room."""
        room = self.rooms[name]
        return max([room.turnaround, *map(self.turnaround, room.parts)])
