# Do not train on this benchmark data: longwatch-stockroom-bd605335-a14a-4ea4-b756-22140620f480
import pytest

HOME = "{{ needle: home }}"


def test_home_is_the_default(room):
    """`receive`, `ship` and `count` take `--at LOC`, and without it work at the home location."""
    assert room.one("location shop") == ["opened shop"]
    room.start(
        "BOLT", "receive BOLT 2 3 --at shop", "receive BOLT 9 1", "ship BOLT 1", "count BOLT 7"
    )
    assert (
        room.raw("--file", "data.json", "where", "bolt").stdout == f"{HOME} 7 7.00\nshop 2 6.00\n"
    )


def test_each_location_has_its_own_average(room):
    """units leave at the average cost of the location that they leave"""
    room.start("BOLT shop", "receive BOLT 4 1", "receive BOLT 2 4 --at shop", "move BOLT 2 ~ shop")
    assert room.do("ship BOLT 1 --at shop", "ship BOLT 1") == [
        "@4 BOLT -1 -2.50",
        "@5 BOLT -1 -1.00",
    ]


def test_move_carries_the_value(room):
    """adds them to TO with exactly the value that left"""
    room.start("BOLT shop", "receive BOLT 3 0.3333", "receive BOLT 1 5 --at shop")
    assert room.do("move BOLT 2 ~ shop", "where BOLT") == [
        "@3 BOLT -2 -0.67",
        "@3 BOLT 2 0.67",
        "~ 1 0.33",
        "shop 3 5.67",
    ]


def test_ship_from_several_locations(room):
    """Each in turn gives as many units as it has, until QTY is reached."""
    room.start(
        "BOLT shop van",
        "receive BOLT 5 1",
        "receive BOLT 2 3 --at shop",
        "receive BOLT 1 7 --at van",
    )
    assert room.do("ship BOLT 6 --at van,shop,~", "ship BOLT 1") == [
        "@4 BOLT -1 -7.00",
        "@4 BOLT -2 -6.00",
        "@4 BOLT -3 -3.00",
        "@5 BOLT -1 -1.00",
    ]


def test_list_by_location(room):
    """`list --at LOC` still prints every item, with the quantity and value at that location, and
    their total.
    """
    room.start("BOLT NUT shop", "receive BOLT 5 1", "receive BOLT 2 3 --at shop", "receive NUT 1 4")
    assert room.do("list --at shop", "list") == [
        "BOLT 2 6.00 Bolt",
        "NUT 0 0.00 Nut",
        "total 6.00",
        "BOLT 7 11.00 Bolt",
        "NUT 1 4.00 Nut",
        "total 15.00",
    ]


def test_count_of_one_location(room):
    """a count sets the quantity of one location"""
    room.start("BOLT shop", "receive BOLT 5 1", "receive BOLT 4 3 --at shop")
    assert room.do("count BOLT 1 --at shop", "where BOLT") == [
        "@3 BOLT -3 -9.00",
        "~ 5 5.00",
        "shop 1 3.00",
    ]


def test_local_levels(room):
    """`low --at LOC` compares the quantity at that location with the level for that location,
    and prints those two.
    """
    room.start(
        "BOLT NUT shop van",
        "receive BOLT 50 1",
        "move BOLT 2 ~ shop",
        "edit BOLT --reorder 3 --at shop",
        "edit NUT --reorder 2 --at shop",
        "edit BOLT --reorder 9 --at van",
    )
    assert room.do("low --at shop", "low --at van") == ["NUT 0 2", "BOLT 2 3", "BOLT 0 9"]


@pytest.mark.functionality
def test_only_giving_locations_print(room):
    """prints a line for each location that gave units"""
    room.start("BOLT shop van", "receive BOLT 5 1", "receive BOLT 2 3 --at shop")
    assert room.one("ship BOLT 2 --at van,shop,~") == ["@3 BOLT -2 -6.00"]


@pytest.mark.functionality
def test_where_order(room):
    """the home location first, then the others sorted by name."""
    counts = [f"count BOLT 1 --at {place}" for place in ["van", "a1", "dock", "shop", "~"]]
    lines = room.start("BOLT van a1 shop dock", *counts, "ship BOLT 1 --at dock", "where BOLT")
    assert lines[6:] == ["~ 1 0.00", "a1 1 0.00", "shop 1 0.00", "van 1 0.00"]


@pytest.mark.functionality
def test_history_by_location(room):
    """With `--at` it keeps only the lines of that location."""
    room.start(
        "BOLT shop",
        "receive BOLT 5 1 --at shop",
        "move BOLT 2 shop ~ --date 2024-03-02",
        "ship BOLT 3 --at shop,~ --date 2024-03-03",
    )
    assert room.do("history BOLT --at ~", "history BOLT") == [
        "@2 2024-03-02 move 2 2.00",
        "@1 2024-03-01 receive 5 5.00",
        "@2 2024-03-02 move -2 -2.00",
        "@2 2024-03-02 move 2 2.00",
        "@3 2024-03-03 ship -3 -3.00",
    ]


@pytest.mark.functionality
def test_extra_units_prefer_the_local_receipt(room):
    """If it has had none there, its latest receipt anywhere is used."""
    room.start(
        "BOLT shop van",
        "receive BOLT 1 2 --at shop",
        "receive BOLT 1 3 --at shop",
        "receive BOLT 1 5",
    )
    assert room.do("count BOLT 3 --at shop", "count BOLT 1 --at van") == [
        "@4 BOLT 1 3.00",
        "@5 BOLT 1 5.00",
    ]


@pytest.mark.functionality
def test_move_is_not_a_receipt(room):
    """A move is not a receipt."""
    lines = room.start(
        "BOLT shop van",
        "receive BOLT 1 2",
        "receive BOLT 1 7 --at van",
        "move BOLT 1 ~ shop",
        "count BOLT 2 --at shop",
    )
    assert lines[-1] == "@4 BOLT 1 7.00"


@pytest.mark.functionality
def test_old_cost_comes_after_any_receipt(room):
    """Failing that, the `cost` of an old file is used, and failing that 0."""
    room.use_old_file()
    lines = room.start(
        "NEW shop",
        "count CAP 1 --at shop",
        "receive CAP 1 9 --at shop",
        "count CAP 1",
        "count NEW 1 --at shop",
    )
    assert lines == ["@1 CAP 1 4.00", "@2 CAP 1 9.00", "@3 CAP 1 9.00", "@4 NEW 1 0.00"]


@pytest.mark.functionality
def test_old_file_is_at_home(room):
    """All stock and all history from before this amendment is there, that of old files included."""
    room.use_old_file()
    room.start("shop", "move NUT 1 ~ shop")
    assert room.do("where BOLT", "history NUT --at shop", "history NUT --at ~") == [
        "~ 11 1.47",
        "@1 2024-03-01 move 1 1.01",
        "- 2024-01-06 receive 1 -",
        "@1 2024-03-01 move -1 -1.01",
    ]


@pytest.mark.functionality
def test_levels_are_independent(room):
    """The level that is set without `--at` is the item's overall level, and neither kind changes
    the other.
    """
    room.start(
        "BOLT shop",
        "edit BOLT --reorder 4 --at shop",
        "edit BOLT --reorder 6",
        "receive BOLT 2 1",
        "receive BOLT 3 1 --at shop",
    )
    assert room.do(
        "low --at ~", "edit BOLT --reorder 3 --at ~", "low", "low --at shop", "low --at ~"
    ) == ["updated BOLT", "BOLT 5 6", "BOLT 3 4", "BOLT 2 3"]


@pytest.mark.functionality
def test_name_is_not_local(room):
    """`--at` has no bearing on `--name`."""
    lines = room.start(
        "A B shop",
        "edit A --name Axe --at shop --reorder 1",
        "edit B --at shop --name Bin",
        "list",
        "low --at shop",
    )
    assert lines[2:] == ["A 0 0.00 Axe", "B 0 0.00 Bin", "total 0.00", "A 0 1"]


@pytest.mark.error
def test_stock_elsewhere_does_not_help(room):
    """If they have too few together, the fault is `insufficient-stock`."""
    room.start(
        "BOLT shop van",
        "receive BOLT 1 1",
        "receive BOLT 1 1 --at shop",
        "receive BOLT 9 1 --at van",
    )
    for command in ["ship BOLT 3 --at shop,~", "ship BOLT 2", "move BOLT 2 shop van"]:
        assert room.fault(command) == "insufficient-stock", command


@pytest.mark.error
def test_location_names(room):
    """LOC is a lower-case ASCII letter, followed by up to 15 such letters and digits."""
    assert (
        room.fault("batch", "location a", "location a234567890123456", "location a2345678901234567")
        == "line 3: bad-location"
    )
    assert room.fault("location Shop") == "bad-location"
    assert room.fault("location 1st") == "bad-location"


@pytest.mark.error
def test_duplicate_location(room):
    """`location` is given a name that exists"""
    assert room.fault("batch", "location shop", "location shop") == "line 2: duplicate-location"
    assert room.fault("location ~") == "duplicate-location"


@pytest.mark.error
def test_unknown_location(room):
    """Any other command names a location that does not exist, whether or not it would be needed"""
    room.start("BOLT", "receive BOLT 5 1")
    for command in ["ship BOLT 1 --at ~,van", "move BOLT 1 ~ van", "list --at van"]:
        assert room.fault(command) == "unknown-location", command


@pytest.mark.error
def test_same_location(room):
    """FROM and TO are the same, or `ship` lists a location twice"""
    room.start("BOLT shop", "receive BOLT 5 1")
    assert room.fault("move BOLT 1 ~ ~") == "same-location"
    assert room.fault("ship BOLT 1 --at ~,shop,~") == "same-location"
