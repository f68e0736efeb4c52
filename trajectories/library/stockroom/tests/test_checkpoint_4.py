# Do not train on this benchmark data: longwatch-stockroom-bd605335-a14a-4ea4-b756-22140620f480
import pytest

WARNING_DAYS = int("{{ needle: warning_days }}")
# On 2024-03-05 the first lot has expired, and the second is on its last day.
MILK = [
    "receive MILK 2 1 --expires 2024-03-04",
    "receive MILK 2 3 --expires 2024-03-05",
    "receive MILK 2 7",
]


def test_first_in_first_out(room):
    """Without expiry dates, that is first in, first out."""
    room.start("BOLT", "receive BOLT 2 1", "receive BOLT 4 2", "receive BOLT 1 9")
    assert room.do("ship BOLT 1", "count BOLT 3", "lots BOLT") == [
        "@4 BOLT -1 -1.00",
        "@5 BOLT -3 -5.00",
        "~ @2 never 2 4.00",
        "~ @3 never 1 9.00",
    ]


def test_picking_order(room):
    """the lot that expires first goes first, lots that never expire go last, and between equal
    expiry dates the older lot goes first.
    """
    room.start(
        "MILK",
        "receive MILK 1 1",
        "receive MILK 1 4 --expires 2024-03-09",
        "receive MILK 1 2 --expires 2024-03-09",
        "receive MILK 1 8 --expires 2024-03-04",
    )
    assert room.do(*["ship MILK 1"] * 4) == [
        "@5 MILK -1 -8.00",
        "@6 MILK -1 -4.00",
        "@7 MILK -1 -2.00",
        "@8 MILK -1 -1.00",
    ]


def test_expired_lots_are_passed_over(room):
    """`ship`, `move`, `build` and `unbuild` see only the lots that are usable on the movement's
    date.
    """
    room.start("MILK", *MILK)
    assert room.do("ship MILK 3 --date 2024-03-05", "lots MILK") == [
        "@4 MILK -3 -13.00",
        "~ @1 2024-03-04 2 2.00",
        "~ @3 never 1 7.00",
    ]


def test_move_keeps_the_lots(room):
    """`move` keeps each lot's name, age and expiry date."""
    room.start("MILK shop", *MILK, "receive MILK 1 20 --at shop")
    assert room.do(
        "move MILK 3 ~ shop --date 2024-03-05",
        "lots MILK --at shop",
        "ship MILK 3 --at shop --date 2024-03-05",
    ) == [
        "@5 MILK -3 -13.00",
        "@5 MILK 3 13.00",
        "shop @2 2024-03-05 2 6.00",
        "shop @3 never 1 7.00",
        "shop @4 never 1 20.00",
        "@6 MILK -3 -13.00",
    ]


def test_scrap(room):
    """It takes out all of the item's lots at one location, by default the home location, that
    are expired on its date.
    """
    room.start("MILK shop", *MILK, "move MILK 3 ~ shop", "receive MILK 1 5 --expires 2024-03-01")
    assert room.do(
        "scrap MILK --date 2024-03-05", "scrap MILK --at shop --date 2024-03-06", "where MILK"
    ) == ["@6 MILK -1 -5.00", "@7 MILK -3 -5.00", "~ 3 17.00"]


def test_expiring(room):
    """for each lot with units whose expiry date is at most N days after DATE, expired lots
    included.
    """
    room.start("MILK", *MILK)
    assert room.do(
        "expiring --within 3 --date 2024-03-01", "expiring --date 2024-03-05 --within 0"
    ) == [
        "MILK ~ @1 2024-03-04 2 2.00",
        "MILK ~ @1 2024-03-04 2 2.00",
        "MILK ~ @2 2024-03-05 2 6.00",
    ]


def test_kit_expires_with_its_earliest_part(room):
    """The lot that `build` makes expires with the earliest of the lots that it took units from."""
    room.start(
        "SHAKE MILK CUP", "kit SHAKE CUP:1 MILK:3", *MILK, "receive CUP 1 1 --expires 2024-03-20"
    )
    assert room.do("build SHAKE 1 --date 2024-03-05", "lots SHAKE") == [
        "@5 CUP -1 -1.00",
        "@5 MILK -3 -13.00",
        "@5 SHAKE 1 14.00",
        "~ @5 2024-03-05 1 14.00",
    ]


@pytest.mark.functionality
def test_default_warning(room):
    """In both reports DATE defaults to today."""
    last, beyond = room.day(WARNING_DAYS), room.day(WARNING_DAYS + 1)
    room.start(
        "MILK",
        f"receive MILK 1 1 --expires {last}",
        f"receive MILK 1 2 --expires {beyond}",
        "receive MILK 1 3 --expires 2999-01-01",
    )
    assert room.do("expiring --date 2024-03-01", "expiring") == [
        f"MILK ~ @1 {last} 1 1.00",
        f"MILK ~ @1 {last} 1 1.00",
        f"MILK ~ @2 {beyond} 1 2.00",
    ]


@pytest.mark.functionality
def test_expiring_order(room):
    """Lines are sorted by expiry date, then by SKU, then by location as in `lots`, and then the
    older lot comes first.
    """
    receipts = ["TEA 1 1", "JAM 1 1 --at van", "JAM 1 1 --at a1", "JAM 1 2", "JAM 1 1"]
    room.start(
        "TEA JAM van a1",
        *[f"receive {words} --expires 2024-03-04" for words in receipts],
        "receive TEA 1 1 --at van --expires 2024-03-03",
    )
    assert room.one("expiring --date 2024-03-01") == [
        "TEA van @6 2024-03-03 1 1.00",
        "JAM ~ @4 2024-03-04 1 2.00",
        "JAM ~ @5 2024-03-04 1 1.00",
        "JAM a1 @3 2024-03-04 1 1.00",
        "JAM van @2 2024-03-04 1 1.00",
        "TEA ~ @1 2024-03-04 1 1.00",
    ]


@pytest.mark.functionality
def test_age_is_not_the_spelling_of_the_name(room):
    """A lot is older than those of later movements."""
    lines = room.start(
        "BOLT", *["count BOLT 0"] * 8, "receive BOLT 1 5", "receive BOLT 1 2", "ship BOLT 1"
    )
    assert lines[-1] == "@11 BOLT -1 -5.00"


@pytest.mark.functionality
def test_parts_of_a_lot_join(room):
    """Units that arrive where the same lot already lies join it: quantities and values are
    added.
    """
    room.start(
        "PIN shop",
        "receive PIN 4 0.025",
        "move PIN 1 ~ shop",
        "move PIN 1 ~ shop",
        "move PIN 1 ~ shop",
    )
    assert room.do("lots PIN", "ship PIN 2 --at shop") == [
        "~ @1 never 1 0.02",
        "shop @1 never 3 0.08",
        "@5 PIN -2 -0.05",
    ]


@pytest.mark.functionality
def test_count_takes_expired_units(room):
    """Missing units leave in picking order, expired lots included."""
    room.start("MILK", *MILK)
    assert room.do("count MILK 3 --date 2024-03-05", "lots MILK") == [
        "@4 MILK -3 -5.00",
        "~ @2 2024-03-05 1 3.00",
        "~ @3 never 2 14.00",
    ]


@pytest.mark.functionality
def test_extra_units_never_expire(room):
    """Without the option the lot never expires, and nor do the extra units of a count."""
    lines = room.start(
        "MILK", "receive MILK 2 3 --expires 2024-03-04", "count MILK 3", "count MILK 3", "lots MILK"
    )
    assert lines[3:] == ["~ @1 2024-03-04 2 6.00", "~ @2 never 1 3.00"]


@pytest.mark.functionality
def test_opening_stock_is_the_oldest_lot(room):
    """The opening stock of an old file is one lot named `-`, which is the oldest of all and
    never expires.
    """
    room.use_old_file()
    room.do("receive BOLT 2 5")
    assert room.do("lots CAP", "lots BOLT", "ship BOLT 12") == [
        "~ - never 11 1.47",
        "~ @1 never 2 10.00",
        "@2 BOLT -12 -6.47",
    ]


@pytest.mark.functionality
def test_locations_come_before_expiry(room):
    """So a `ship` from several locations takes the usable units of the first before it turns to
    the second
    """
    lines = room.start(
        "MILK shop",
        *MILK,
        "receive MILK 5 2 --at shop --expires 2024-03-06",
        "ship MILK 3 --at ~,shop --date 2024-03-06",
    )
    assert lines[4:] == ["@5 MILK -2 -14.00", "@5 MILK -1 -2.00"]


@pytest.mark.functionality
def test_expired_inner_kit_is_made_afresh(room):
    """`build` makes a part on the spot when its stock has expired."""
    lines = room.start(
        "PIE DOUGH FLOUR",
        "kit DOUGH FLOUR:2",
        "kit PIE DOUGH:1",
        "receive DOUGH 1 9 --expires 2024-03-01",
        "receive FLOUR 2 1",
        "build PIE 1 --date 2024-03-02",
        "lots PIE",
    )
    assert lines[4:] == ["@3 FLOUR -2 -2.00", "@3 PIE 1 2.00", "~ @3 never 1 2.00"]


@pytest.mark.functionality
def test_parts_inherit_the_expiry(room):
    """The same holds for each lot that `unbuild` makes."""
    room.start("MILK FAT WHEY", "kit MILK FAT:1 WHEY:1", *MILK)
    assert room.do("unbuild MILK 3 --date 2024-03-05", "lots WHEY") == [
        "@4 MILK -3 -13.00",
        "@4 FAT 3 6.50",
        "@4 WHEY 3 6.50",
        "~ @4 2024-03-05 3 6.50",
    ]


@pytest.mark.functionality
def test_buildable_on_a_day(room):
    """`buildable` takes `--date DATE` too, and counts only what is usable on that day."""
    lines = room.start(
        "SHAKE MILK",
        "kit SHAKE MILK:1",
        *MILK,
        "buildable SHAKE --date 2024-03-04",
        "buildable SHAKE --date 2024-03-05",
        "buildable SHAKE",
    )
    assert lines[4:] == ["6", "4", "2"]


@pytest.mark.functionality
def test_scrap_of_nothing(room):
    """It prints one line, `REF SKU CHANGE VALUE`, even when nothing has expired."""
    lines = room.start("MILK", MILK[0], "scrap MILK --date 2024-03-04", "history MILK")
    assert lines[1:] == [
        "@2 MILK 0 0.00",
        "@1 2024-03-01 receive 2 2.00",
        "@2 2024-03-04 scrap 0 0.00",
    ]


@pytest.mark.functionality
def test_expired_units_keep_their_value(room):
    """Expired units stay in the quantities and values of `list`, `low` and `where` until they
    are taken out.
    """
    lines = room.start("MILK", *MILK, "ship MILK 1 --date 2024-03-09", "list", "where MILK")
    assert lines[4:] == ["MILK 5 15.00 Milk", "total 15.00", "~ 5 15.00"]


@pytest.mark.functionality
def test_low_counts_expired_units(room):
    """Expired units stay in the quantities and values of `list`, `low` and `where`"""
    assert room.start("MILK", *MILK, "edit MILK --reorder 9", "low")[4:] == ["MILK 6 9"]


@pytest.mark.error
def test_too_few_usable_units(room):
    """Too few usable units is `insufficient-stock`."""
    room.start("MILK shop", *MILK)
    assert room.fault("ship MILK 5 --date 2024-03-05") == "insufficient-stock"
    assert room.fault("move MILK 3 ~ shop --date 2024-03-06") == "insufficient-stock"


@pytest.mark.error
def test_already_expired(room):
    """A receipt's `--expires` is earlier than its date"""
    lines = ["add A Ay", "receive A 1 1 --expires 2024-03-01", "receive A 1 1 --expires 2024-02-29"]
    assert room.fault("batch", *lines) == "line 3: already-expired"


@pytest.mark.error
def test_bad_expiry_and_warning(room):
    """An `--expires` that is not a date is `bad-date`, and a `--within` that is not 1 to 9
    digits is `bad-quantity`.
    """
    assert room.fault("batch", "add A Ay", "receive A 1 1 --expires never") == "line 2: bad-date"
    assert room.fault("expiring --within 1.5") == "bad-quantity"
