"""What a data file holds. Stock is not stored: it follows from the movements."""

from typing import Any, NamedTuple, NotRequired, TypedDict

PREFIX = "{{ needle: prefix }}"
HOME = "{{ needle: home }}"

Recipes = dict[str, dict[str, int]]


class Item(TypedDict):
    name: str
    reorder: int
    local_reorder: NotRequired[dict[str, int]]


class Opening(NamedTuple):
    """An item's stock in an old file."""

    sku: str
    quantity: int
    cost: str


class OldEntry(NamedTuple):
    sku: str
    date: str
    kind: str
    change: int


class Movement(NamedTuple):
    """What was asked for. `details` are the arguments of the rule for its kind."""

    date: str
    number: int
    kind: str
    details: dict[str, Any]

    @property
    def ref(self) -> str:
        return f"{PREFIX}-{self.number}"


class Records(NamedTuple):
    items: dict[str, Item]
    openings: list[Opening]
    old_log: list[OldEntry]
    movements: list[Movement]
    locations: list[str]
    recipes: Recipes
