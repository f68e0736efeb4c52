# Do not train on this benchmark data: longwatch-stockroom-bd605335-a14a-4ea4-b756-22140620f480
import pytest

DEPTH = int("{{ needle: depth }}")
CHAIN = [f"add K{n} Link" for n in range(DEPTH + 2)] + [
    f"kit K{n + 1} K{n}:1" for n in range(DEPTH)
]
# A cart takes bolts directly, and through both its axle and its wheels.
CART = ["kit WHEEL RIM:1 BOLT:2", "kit AXLE WHEEL:2 BOLT:1", "kit CART WHEEL:1 AXLE:1 BOLT:3"]


def test_build(room):
    """It prints `REF SKU CHANGE VALUE` for each item of which units were taken, sorted by SKU,
    and then for the kit.
    """
    assert (
        room.start("DESK TOP LEG", "kit desk top:1 leg:4", "receive LEG 9 2", "receive TOP 5 10")[0]
        == "defined DESK"
    )
    assert room.do("build desk 2", "list") == [
        "@3 LEG -8 -16.00",
        "@3 TOP -2 -20.00",
        "@3 DESK 2 36.00",
        "DESK 2 36.00 Desk",
        "LEG 1 2.00 Leg",
        "TOP 3 30.00 Top",
        "total 68.00",
    ]


def test_only_the_shortfall_is_made(room):
    """Only the shortfall is made on the spot from its own parts, by the same rule."""
    room.start(
        "BIKE WHEEL RIM",
        "kit WHEEL RIM:3",
        "kit BIKE WHEEL:2",
        "receive WHEEL 3 10",
        "receive RIM 9 1",
    )
    assert room.do("build BIKE 1", "build BIKE 1", "build BIKE 1") == [
        "@3 WHEEL -2 -20.00",
        "@3 BIKE 1 20.00",
        "@4 RIM -3 -3.00",
        "@4 WHEEL -1 -10.00",
        "@4 BIKE 1 13.00",
        "@5 RIM -6 -6.00",
        "@5 BIKE 1 6.00",
    ]


def test_buildable(room):
    """It prints the largest QTY for which `build` would find enough stock at that location"""
    room.start("DESK TOP LEG", "kit DESK TOP:1 LEG:4", "receive LEG 11 2")
    assert room.do(
        "buildable DESK", "receive TOP 5 1", "buildable DESK", "receive LEG 1 2", "buildable desk"
    )[::2] == ["0", "2", "3"]


def test_unbuild(room):
    """It prints a line for the kit, and then one for each part in the recipe's order."""
    room.start("DESK TOP LEG", "kit DESK TOP:1 LEG:4", "receive DESK 3 20")
    assert room.do("unbuild DESK 2", "where LEG") == [
        "@2 DESK -2 -40.00",
        "@2 TOP 2 8.00",
        "@2 LEG 8 32.00",
        "~ 8 32.00",
    ]


def test_work_at_one_location(room):
    """makes QTY new kits at one location, by default the home location, from the stock of that
    location.
    """
    room.start(
        "PAIR SOCK shop",
        "kit PAIR SOCK:2",
        "receive SOCK 20 1",
        "receive SOCK 5 3 --at shop",
        "receive PAIR 1 1",
    )
    assert room.do(
        "buildable PAIR --at shop",
        "build PAIR 2 --at shop",
        "unbuild PAIR 1 --at shop",
        "where SOCK",
    ) == [
        "2",
        "@4 SOCK -4 -12.00",
        "@4 PAIR 2 12.00",
        "@5 PAIR -1 -6.00",
        "@5 SOCK 2 6.00",
        "~ 20 20.00",
        "shop 3 9.00",
    ]


def test_history_of_kits(room):
    """`history` shows the lines of both movements, with the KIND `build` or `unbuild`."""
    room.start(
        "PAIR SOCK",
        "kit PAIR SOCK:2",
        "receive SOCK 4 1",
        "build PAIR 2",
        "unbuild PAIR 1 --date 2024-03-02",
    )
    assert room.do("history PAIR", "history SOCK") == [
        "@2 2024-03-01 build 2 4.00",
        "@3 2024-03-02 unbuild -1 -2.00",
        "@1 2024-03-01 receive 4 4.00",
        "@2 2024-03-01 build -4 -4.00",
        "@3 2024-03-02 unbuild 2 2.00",
    ]


@pytest.mark.functionality
def test_shared_stock_counts_once(room):
    """Its needs are added up, its stock counts only once"""
    room.start(
        "CART AXLE WHEEL RIM BOLT",
        *CART,
        "receive WHEEL 2 10",
        "receive RIM 9 3",
        "receive BOLT 20 1",
    )
    assert room.one("build CART 1") == [
        "@4 BOLT -6 -6.00",
        "@4 RIM -1 -3.00",
        "@4 WHEEL -2 -20.00",
        "@4 CART 1 29.00",
    ]


@pytest.mark.functionality
def test_one_withdrawal_is_rounded_once(room):
    """all that is taken of it leaves in one withdrawal, valued as `ship` would value it."""
    lines = room.start(
        "SET BAG PIN", "kit BAG PIN:1", "kit SET PIN:1 BAG:1", "receive PIN 8 0.001", "build SET 2"
    )
    assert lines[3:] == ["@2 PIN -4 -0.01", "@2 SET 2 0.01"]


@pytest.mark.functionality
def test_buildable_with_shared_parts(room):
    """A part that is a kit is taken from stock as far as there is any."""
    room.start(
        "CART AXLE WHEEL RIM BOLT",
        *CART,
        "receive WHEEL 2 1",
        "receive AXLE 1 1",
        "receive RIM 99 1",
        "receive BOLT 22 1",
    )
    assert room.do(
        "buildable CART", "ship BOLT 1", "buildable CART", "ship BOLT 1", "buildable CART"
    )[::2] == ["3", "3", "2"]


@pytest.mark.functionality
def test_buildable_answers_at_once(room):
    """It must answer at once even when that is hundreds of millions."""
    lines = room.start(
        "BOX BAG PIN",
        "kit BAG PIN:1",
        "kit BOX BAG:1",
        "receive PIN 700000001 1",
        "receive BAG 200000000 1",
        "buildable BOX",
    )
    assert lines[-1] == "900000001"


@pytest.mark.functionality
def test_finished_kits_play_no_role(room):
    """Kits of that SKU that are already in stock play no role."""
    lines = room.start(
        "PAIR SOCK",
        "kit PAIR SOCK:2",
        "receive PAIR 5 9",
        "receive SOCK 2 1",
        "buildable PAIR",
        "build PAIR 1",
    )
    assert lines[3:] == ["1", "@3 SOCK -2 -2.00", "@3 PAIR 1 2.00"]


@pytest.mark.functionality
def test_new_recipe_leaves_the_past(room):
    """A new recipe replaces the item's earlier one, and changes no stock and no history."""
    room.start("SET A B", "kit SET A:2", "receive A 4 3", "build SET 2", "kit SET B:3")
    assert room.do("history A", "unbuild SET 1") == [
        "@1 2024-03-01 receive 4 12.00",
        "@2 2024-03-01 build -4 -12.00",
        "@3 SET -1 -6.00",
        "@3 B 3 6.00",
    ]


@pytest.mark.functionality
def test_shares_are_rounded_in_turn(room):
    """each part gets the value not yet shared, times its units, divided by the units not yet
    served, rounded.
    """
    lines = room.start("SET A B C", "kit SET C:1 A:1 B:1", "receive SET 1 1", "unbuild SET 1")
    assert lines[2:] == ["@2 SET -1 -1.00", "@2 C 1 0.33", "@2 A 1 0.34", "@2 B 1 0.33"]


@pytest.mark.functionality
def test_inner_kits_stay_whole(room):
    """Parts that are kits stay whole."""
    lines = room.start("CART AXLE WHEEL RIM BOLT", *CART, "receive CART 1 10", "unbuild CART 1")
    assert lines[4:] == ["@2 CART -1 -10.00", "@2 WHEEL 1 2.00", "@2 AXLE 1 2.00", "@2 BOLT 3 6.00"]


@pytest.mark.functionality
def test_builds_are_not_receipts(room):
    """A build is not a receipt."""
    room.use_old_file()
    lines = room.start(
        "SET", "kit SET BOLT:4 NUT:1", "build SET 1", "count SET 2", "unbuild SET 2", "count NUT 4"
    )
    assert lines[1:5] == ["@1 BOLT -4 -0.53", "@1 NUT -1 -1.01", "@1 SET 1 1.54", "@2 SET 1 0.00"]
    assert lines[-1] == "@4 NUT 2 2.01"


@pytest.mark.error
def test_short_parts(room):
    """If any part runs short, the fault is `insufficient-stock`."""
    room.start("SET A B", "kit SET A:1 B:2", "receive A 5 1", "receive B 3 1")
    for command in ["build SET 2", "ship SET 1", "unbuild SET 1"]:
        assert room.fault(command) == "insufficient-stock", command


@pytest.mark.error
def test_depth_limit(room):
    """An item without a recipe has depth 0, and a kit's depth is one more than that of its
    deepest part.
    """
    assert room.do(*CHAIN, "receive K0 1 2", f"build K{DEPTH} 1")[-2:] == [
        "@2 K0 -1 -2.00",
        f"@2 K{DEPTH} 1 2.00",
    ]
    assert room.fault(f"kit K{DEPTH + 1} K0:1 K{DEPTH}:1") == "too-deep"


@pytest.mark.error
def test_other_kit_gets_too_deep(room):
    """The recipe would make this kit, or any other, too deep"""
    assert (
        room.fault("batch", *CHAIN, f"kit K0 K{DEPTH + 1}:1") == f"line {len(CHAIN) + 1}: too-deep"
    )


@pytest.mark.error
def test_cycles(room):
    """The recipe would put a kit among its own parts. This goes before `too-deep`"""
    room.do(*CHAIN)
    assert room.fault(f"kit K0 K{DEPTH}:1") == "kit-cycle"
    assert room.fault("kit K1 K0:1 k1:1") == "kit-cycle"


@pytest.mark.error
def test_bad_parts(room):
    """A part is not written with exactly one colon, or an item is listed twice"""
    room.start("SET A")
    for parts in ["A", "A:1:1", "A:1 a:2"]:
        assert room.fault(f"kit SET {parts}") == "bad-part", parts


@pytest.mark.error
def test_halves_of_a_part(room):
    """The two halves of a part are checked as any SKU and QTY are. `kit` without parts is
    `usage`.
    """
    room.start("SET A")
    assert room.fault("kit SET A:0") == "bad-quantity"
    assert room.fault("kit SET B:1") == "unknown-item"
    assert room.fault("kit SET") == "usage"


@pytest.mark.error
def test_not_a_kit(room):
    """`build`, `buildable` or `unbuild` names an item without a recipe"""
    room.start("A", "receive A 1 1")
    for command in ["build A 1", "buildable A", "unbuild A 1"]:
        assert room.fault(command) == "not-a-kit", command
