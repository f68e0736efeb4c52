"""What recipes allow, and what they call for."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from graphlib import CycleError, TopologicalSorter

from stockroomlib.faults import Fault
from stockroomlib.records import Recipes

MAX_DEPTH = int("{{ needle: depth }}")

# A SKU with the recipes under it. A movement stores both, so a new recipe cannot change the past.
Kit = tuple[str, Recipes]
Supply = Callable[[str], int]


def check(recipes: Recipes) -> None:
    depths: dict[str, int] = {}
    for sku in _parts_first(recipes):
        depths[sku] = max((depths[part] + 1 for part in recipes.get(sku, {})), default=0)
        if depths[sku] > MAX_DEPTH:
            raise Fault("too-deep", sku)


def under(recipes: Recipes, sku: str) -> Recipes:
    """A kit's recipe, and those of its parts at every depth."""
    found = {sku: recipes[sku]}
    for part in recipes[sku]:
        if part in recipes and part not in found:
            found |= under(recipes, part)
    return found


def withdrawals(kit: Kit, quantity: int, supply: Supply) -> Counter[str]:
    """The units that must leave the stock to build so many kits."""
    top, recipes = kit
    needs = Counter({top: quantity})
    for sku in reversed(_parts_first(recipes)):
        if sku in recipes:
            made = quantity if sku == top else max(0, needs[sku] - supply(sku))
            needs[sku] -= made
            needs.update({part: made * units for part, units in recipes[sku].items()})
    return +needs


def most(kit: Kit, supply: Supply) -> int:
    def runs_short(quantity: int) -> bool:
        return any(units > supply(sku) for sku, units in withdrawals(kit, quantity, supply).items())

    _, recipes = kit
    ceiling = sum(map(supply, _parts_first(recipes)))  # Each kit uses up a unit of something.
    return bisect_left(range(1, ceiling + 1), True, key=runs_short)


def _parts_first(recipes: Recipes) -> list[str]:
    try:
        return list(TopologicalSorter(recipes).static_order())
    except CycleError as error:
        raise Fault("kit-cycle", "a kit would be among its own parts") from error
