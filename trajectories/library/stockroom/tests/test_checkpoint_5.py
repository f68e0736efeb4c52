# Do not train on this benchmark data: longwatch-stockroom-bd605335-a14a-4ea4-b756-22140620f480
import pytest

HOLD_DAYS = int("{{ needle: hold_days }}")
ORDERS = "orders --date 2024-03-01"


def test_order_reserves_what_there_is(room):
    """It prints `REF SKU RESERVED BACKORDERED` for each item in the order given, as things stand
    once it is placed.
    """
    room.start("BOLT NUT", "receive BOLT 5 2")
    assert room.do("order nut:2 bolt:3", "order BOLT:4") == [
        "@2 NUT 0 2",
        "@2 BOLT 3 0",
        "@3 BOLT 2 2",
    ]


def test_arrivals_fill_back_orders(room):
    """So arriving units fill back-orders at once"""
    room.start("BOLT", "order BOLT:3", "order BOLT:4", "order BOLT:1")
    assert room.do("receive BOLT 5 1", ORDERS)[1:] == [
        "@1 ~ BOLT 3 0",
        "@2 ~ BOLT 2 2",
        "@3 ~ BOLT 0 1",
    ]


def test_priority_takes_from_earlier_orders(room):
    """the higher priority first, and between equal priorities the earlier order first."""
    room.start(
        "BOLT",
        "receive BOLT 6 1",
        "order BOLT:4",
        "order BOLT:2 --priority 1",
        "order BOLT:1 --priority 0",
    )
    assert room.do("order BOLT:3 --priority 10", ORDERS) == [
        "@5 BOLT 3 0",
        "@5 ~ BOLT 3 0",
        "@3 ~ BOLT 2 0",
        "@2 ~ BOLT 1 3",
        "@4 ~ BOLT 0 1",
    ]


def test_fulfil(room):
    """It prints `REF SKU CHANGE VALUE` for each item of which it ships units, in the order in
    which they were ordered.
    """
    room.start(
        "BOLT NUT PIN",
        "receive BOLT 2 1",
        "receive BOLT 5 3",
        "receive PIN 1 4",
        "order PIN:3 NUT:1 BOLT:3",
    )
    assert room.do("fulfil @4", ORDERS) == [
        "@5 PIN -1 -4.00",
        "@5 BOLT -3 -5.00",
        "@4 ~ PIN 0 2",
        "@4 ~ NUT 0 1",
    ]


def test_cancel_releases_the_units(room):
    """`cancel ORDER` closes the order, and prints `REF cancels ORDER`."""
    room.start("BOLT", "receive BOLT 5 1", "order BOLT:4", "order BOLT:3")
    assert room.do("cancel @2", ORDERS, "ship BOLT 2") == [
        "@4 cancels @2",
        "@3 ~ BOLT 3 0",
        "@5 BOLT -2 -2.00",
    ]


def test_ship_takes_what_is_free(room):
    """So a `ship` from several locations takes what is free at each"""
    room.start(
        "BOLT shop van",
        "receive BOLT 5 1",
        "receive BOLT 5 2 --at shop",
        "receive BOLT 1 9 --at van",
        "order BOLT:3 --at shop",
        "order BOLT:4 --at van",
    )
    assert room.one("ship BOLT 4 --at van,shop,~") == ["@6 BOLT -2 -4.00", "@6 BOLT -2 -2.00"]


def test_low_allows_for_orders(room):
    """That number can be below zero, and so below a level of 0."""
    room.start(
        "BOLT NUT shop",
        "edit BOLT --reorder 5",
        "receive BOLT 9 1",
        "order BOLT:2",
        "order BOLT:4 NUT:3 --at shop",
    )
    assert room.do("low --date 2024-03-01", "low --at shop --date 2024-03-01") == [
        "NUT -3 0",
        "BOLT 3 5",
        "BOLT -4 0",
        "NUT -3 0",
    ]


@pytest.mark.functionality
def test_low_leaves_out_expired_units(room):
    """it now compares and prints its usable units less all that open orders still want"""
    lines = room.start(
        "MILK",
        "edit MILK --reorder 9",
        "receive MILK 5 1 --expires 2024-03-04",
        "receive MILK 2 1",
        "order MILK:1",
        "low --date 2024-03-04",
        "low --date 2024-03-05",
        "low",
    )
    assert lines[4:] == ["MILK 6 9", "MILK 1 9", "MILK 2 9"]


@pytest.mark.functionality
def test_orders_lapse(room):
    """An order is *open* until all of it has been shipped, or it is cancelled, or it lapses."""
    last, after = room.day(HOLD_DAYS), room.day(HOLD_DAYS + 1)
    room.start("BOLT", "receive BOLT 5 1", "order BOLT:4", "order BOLT:3 --date 2024-03-02")
    assert room.do(
        f"orders --date {last}", f"orders --date {after}", "orders", f"ship BOLT 2 --date {after}"
    ) == ["@2 ~ BOLT 4 0", "@3 ~ BOLT 1 2", "@3 ~ BOLT 3 0", "@4 BOLT -2 -2.00"]


@pytest.mark.functionality
def test_end_of_the_queue_loses(room):
    """the end of the queue loses first when units expire or go missing."""
    room.start(
        "MILK",
        "receive MILK 2 1 --expires 2024-03-04",
        "receive MILK 4 1",
        "order MILK:3",
        "order MILK:3",
    )
    assert room.do(
        "orders --date 2024-03-05", "count MILK 2 --date 2024-03-05", "orders --date 2024-03-05"
    ) == [
        "@3 ~ MILK 3 0",
        "@4 ~ MILK 1 2",
        "@5 MILK -4 -4.00",
        "@3 ~ MILK 2 1",
        "@4 ~ MILK 0 3",
    ]


@pytest.mark.functionality
def test_reservations_are_not_tied_to_lots(room):
    """A reservation is a number of units, and is not tied to a lot."""
    lines = room.start(
        "BOLT",
        "receive BOLT 1 1",
        "receive BOLT 1 2",
        "receive BOLT 1 4",
        "order BOLT:1",
        "order BOLT:1",
        "ship BOLT 1",
        "fulfil @5",
        "fulfil @4",
    )
    assert lines[5:] == ["@6 BOLT -1 -1.00", "@7 BOLT -1 -2.00", "@8 BOLT -1 -4.00"]


@pytest.mark.functionality
def test_part_shipment_keeps_the_place(room):
    """The order keeps its place in the queue for what it still wants."""
    room.start("BOLT", "receive BOLT 2 1", "order BOLT:5", "order BOLT:2", "fulfil @2")
    assert room.do("receive BOLT 4 2", "fulfil @3", "fulfil @2", ORDERS)[1:] == [
        "@6 BOLT -1 -2.00",
        "@7 BOLT -3 -6.00",
        "@3 ~ BOLT 0 1",
    ]


@pytest.mark.functionality
def test_fulfil_takes_usable_lots_of_its_location(room):
    """from the usable lots of its location in picking order."""
    lines = room.start(
        "MILK shop",
        "receive MILK 9 5",
        "receive MILK 2 1 --at shop --expires 2024-03-02",
        "receive MILK 2 3 --at shop",
        "order MILK:3 --at shop",
        "fulfil @4 --date 2024-03-03",
        "where MILK",
    )
    assert lines[3:] == ["@4 MILK 3 0", "@5 MILK -2 -6.00", "~ 9 45.00", "shop 2 2.00"]


@pytest.mark.functionality
def test_orders_by_location(room):
    """Orders come as they stand in the queue, whatever their locations"""
    room.start(
        "BOLT shop",
        "receive BOLT 2 1",
        "order BOLT:1 --at shop",
        "order BOLT:2",
        "order BOLT:3 --at shop",
    )
    assert room.do(ORDERS, f"{ORDERS} --at ~") == [
        "@2 shop BOLT 0 1",
        "@3 ~ BOLT 2 0",
        "@4 shop BOLT 0 3",
        "@3 ~ BOLT 2 0",
    ]


@pytest.mark.functionality
def test_reserved_inner_kit_is_made_afresh(room):
    """`build` makes a part on the spot when its stock is reserved."""
    room.start(
        "BIKE WHEEL RIM",
        "kit WHEEL RIM:1",
        "kit BIKE WHEEL:2",
        "receive WHEEL 4 10",
        "receive RIM 5 1",
        "order WHEEL:3 RIM:2",
    )
    assert room.do("buildable BIKE --date 2024-03-01", "build BIKE 1") == [
        "2",
        "@4 RIM -1 -1.00",
        "@4 WHEEL -1 -10.00",
        "@4 BIKE 1 11.00",
    ]


@pytest.mark.functionality
def test_kit_orders_leave_the_parts_free(room):
    """An order for a kit reserves only finished kits, never parts."""
    lines = room.start(
        "PAIR SOCK",
        "kit PAIR SOCK:2",
        "receive SOCK 4 1",
        "order PAIR:2",
        "ship SOCK 1",
        "build PAIR 1",
        ORDERS,
    )
    assert lines[2:] == [
        "@2 PAIR 0 2",
        "@3 SOCK -1 -1.00",
        "@4 SOCK -2 -2.00",
        "@4 PAIR 1 2.00",
        "@2 ~ PAIR 1 1",
    ]


@pytest.mark.functionality
def test_only_fulfil_is_in_the_history(room):
    """Only `fulfil` changes stock, so only it appears in `history`."""
    room.use_old_file()
    room.do("order NUT:2", "fulfil @1 --date 2024-03-02", "cancel @1 --date 2024-03-02")
    assert room.one("history NUT") == ["- 2024-01-06 receive 1 -", "@2 2024-03-02 fulfil -1 -1.01"]


@pytest.mark.functionality
def test_reserved_units_are_still_stock(room):
    """`list`, `where` and `lots` still include reserved units."""
    lines = room.start(
        "BOLT", "receive BOLT 5 1", "order BOLT:4", "list", "where BOLT", "lots BOLT"
    )
    assert lines[2:] == ["BOLT 5 5.00 Bolt", "total 5.00", "~ 5 5.00", "~ @1 never 5 5.00"]


@pytest.mark.error
def test_reserved_units_cannot_be_taken(room):
    """Too few free units is `insufficient-stock`."""
    room.start(
        "BOX BAG PIN shop",
        "kit BAG PIN:1",
        "kit BOX PIN:1",
        "receive BAG 3 1",
        "receive PIN 3 1",
        "order BAG:2 PIN:2",
    )
    for command in ["ship BAG 2", "move BAG 2 ~ shop", "unbuild BAG 2", "build BOX 2"]:
        assert room.fault(command) == "insufficient-stock", command


@pytest.mark.error
def test_nothing_to_fulfil(room):
    """If nothing at all is reserved for it, the fault is `insufficient-stock`."""
    lines = ["add A Ay", "receive A 2 1", "order A:1", "order A:2 --priority 1", "fulfil @2"]
    assert room.fault("batch", *lines) == "line 5: insufficient-stock"


@pytest.mark.error
def test_closed_orders(room):
    """The order is not open on the movement's date"""
    room.start(
        "A",
        "receive A 2 1",
        "order A:1",
        "order A:1",
        "order A:5",
        "fulfil @2",
        "cancel @3",
        f"fulfil @4 --date {room.day(HOLD_DAYS)}",
    )
    for command, offset in [("cancel @2", 0), ("fulfil @3", 0), ("cancel @4", 1)]:
        assert room.fault(f"{command} --date {room.day(HOLD_DAYS + offset)}") == "closed-order", (
            command
        )


@pytest.mark.error
def test_unknown_order(room):
    """ORDER is not the REF of an order"""
    room.start("A", "receive A 2 1", "order A:1")
    assert room.fault("fulfil @1") == "unknown-order"
    assert room.fault("cancel 2") == "unknown-order"


@pytest.mark.error
def test_bad_orders(room):
    """A priority that is not 1 to 9 digits is `bad-quantity`. `order` without items is `usage`."""
    room.start("A")
    assert room.fault("order A:1 --priority high") == "bad-quantity"
    assert room.fault("order --priority 1") == "usage"
    assert room.fault("order A:1 a:1") == "bad-part"


@pytest.mark.error
def test_orders_obey_the_order_of_dates(room):
    """each takes the next REF, takes `--date DATE`, and obeys the order of dates."""
    assert (
        room.fault("batch", "add A Ay", "order A:1 --date 2024-03-02", "order A:1")
        == "line 3: out-of-order"
    )
