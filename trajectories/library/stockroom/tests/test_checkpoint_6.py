# Do not train on this benchmark data: longwatch-stockroom-bd605335-a14a-4ea4-b756-22140620f480
import pytest

WINDOW_DAYS = int("{{ needle: window_days }}")
SOLD = ["receive BOLT 5 2 --date 2024-03-05", "ship BOLT 4 --date 2024-03-08"]


def test_back_dated_receipt_revalues_a_shipment(room):
    """Everything must be as if the movements had been entered in the order of the timeline."""
    room.start("BOLT", *SOLD)
    assert room.one("receive BOLT 3 1 --date 2024-03-02") == ["@3 BOLT 3 3.00", "revised @2"]
    assert room.do("history BOLT", "lots BOLT") == [
        "@3 2024-03-02 receive 3 3.00",
        "@1 2024-03-05 receive 5 10.00",
        "@2 2024-03-08 ship -4 -5.00",
        "~ @1 never 4 8.00",
    ]


def test_within_a_day_numbers_decide(room):
    """take effect in the order of their dates, and within a day in the order of their numbers."""
    room.start("BOLT", *SOLD)
    assert room.do("receive BOLT 3 1 --date 2024-03-05", "ship BOLT 2 --date 2024-03-08") == [
        "@3 BOLT 3 3.00",
        "@4 BOLT -2 -3.00",
    ]


def test_count_keeps_what_was_counted(room):
    """A `count` still sets the quantity that was counted, so its change may differ."""
    room.start("BOLT", "receive BOLT 5 2", "count BOLT 4 --date 2024-03-09")
    assert room.do("ship BOLT 3 --date 2024-03-04", "history BOLT") == [
        "@3 BOLT -3 -6.00",
        "revised @2",
        "@1 2024-03-01 receive 5 10.00",
        "@3 2024-03-04 ship -3 -6.00",
        "@2 2024-03-09 count 2 4.00",
    ]


def test_void(room):
    """`void REF` removes a movement of any kind from the timeline, as if it had never been
    entered
    """
    room.start("BOLT", "receive BOLT 3 1", *SOLD)
    assert room.one("void @1") == ["voided @1", "revised @3"]
    assert room.one("history BOLT") == [
        "@2 2024-03-05 receive 5 10.00",
        "@3 2024-03-08 ship -4 -8.00",
    ]


def test_reports_as_of_a_day(room):
    """A report sees only the movements that are dated on or before that day."""
    room.start("BOLT", "edit BOLT --reorder 9", *SOLD)
    reports = ["list", "low", "history BOLT", "where BOLT", "lots BOLT"]
    assert room.do(
        "list --date 2024-03-04", *[f"{report} --date 2024-03-05" for report in reports]
    ) == [
        "BOLT 0 0.00 Bolt",
        "total 0.00",
        "BOLT 5 10.00 Bolt",
        "total 10.00",
        "BOLT 5 9",
        "@1 2024-03-05 receive 5 10.00",
        "~ 5 10.00",
        "~ @1 never 5 10.00",
    ]


def test_revision_runs_through_moves_and_kits(room):
    """comes a line `revised REF` for each other movement whose `REF SKU CHANGE VALUE` lines are
    no longer the same, in the order of the timeline.
    """
    room.start(
        "PAIR SOCK shop",
        "kit PAIR SOCK:2",
        "receive SOCK 8 3 --date 2024-03-02",
        "move SOCK 2 ~ shop --date 2024-03-05",
        "build PAIR 1 --at shop --date 2024-03-06",
        "ship PAIR 1 --at shop --date 2024-03-07",
        "ship SOCK 1 --date 2024-03-08",
        "ship SOCK 1 --date 2024-03-03",
    )
    assert room.do("receive SOCK 2 1", "history PAIR") == [
        "@7 SOCK 2 2.00",
        "revised @6",
        "revised @2",
        "revised @3",
        "revised @4",
        "@3 2024-03-06 build 1 4.00",
        "@4 2024-03-07 ship -1 -4.00",
    ]


@pytest.mark.functionality
def test_voided_numbers_are_not_used_again(room):
    """The voided number is never used again."""
    room.start("BOLT", "receive BOLT 1 1", "receive BOLT 1 2", "void @2")
    assert room.do("void @1", "count BOLT 1") == ["voided @1", "@3 BOLT 1 0.00"]


@pytest.mark.functionality
def test_latest_receipt_goes_by_the_timeline(room):
    """which receipt is the latest"""
    room.start("BOLT", "receive BOLT 1 2 --date 2024-03-05", "receive BOLT 1 7")
    assert room.do("count BOLT 3 --date 2024-03-09", "count BOLT 2 --date 2024-03-02") == [
        "@3 BOLT 1 2.00",
        "@4 BOLT 1 7.00",
        "revised @3",
    ]


@pytest.mark.functionality
def test_builds_keep_their_recipes(room):
    """A `build` or an `unbuild` keeps the recipes, at every depth, that were in force when it
    was entered.
    """
    room.start(
        "BOX BAG PIN NUT",
        "kit BAG PIN:2",
        "kit BOX BAG:1",
        "receive PIN 9 1",
        "receive NUT 9 5",
        "receive BAG 1 20",
        "build BOX 1 --date 2024-03-05",
        "unbuild BOX 1 --date 2024-03-06",
        "kit BAG NUT:1",
        "kit BOX NUT:2",
    )
    assert room.do("void @3", "build BOX 1 --date 2024-03-07", "list") == [
        "voided @3",
        "revised @4",
        "revised @5",
        "@6 NUT -2 -10.00",
        "@6 BOX 1 10.00",
        "BAG 1 2.00 Bag",
        "BOX 1 10.00 Box",
        "NUT 7 35.00 Nut",
        "PIN 7 7.00 Pin",
        "total 54.00",
    ]


@pytest.mark.functionality
def test_back_dated_build_uses_the_present_recipe(room):
    """Recipes, items, names, locations and reorder levels have no dates."""
    room.start(
        "SET A", "kit SET A:1", "receive A 9 1", "build SET 1 --date 2024-03-05", "kit SET A:3"
    )
    assert room.do("build SET 1 --date 2024-03-02", "where A") == [
        "@3 A -3 -3.00",
        "@3 SET 1 3.00",
        "~ 5 5.00",
    ]


@pytest.mark.functionality
def test_ship_and_scrap_take_what_they_now_find(room):
    """A `ship` from several locations, a `build`, a `scrap` and a `fulfil` take what they would
    now find.
    """
    room.start(
        "MILK shop",
        "receive MILK 5 2",
        "ship MILK 3 --at shop,~ --date 2024-03-03",
        "scrap MILK --at shop --date 2024-03-09",
    )
    assert room.do("receive MILK 4 1 --at shop --expires 2024-03-04", "where MILK") == [
        "@4 MILK 4 4.00",
        "revised @2",
        "revised @3",
        "~ 5 10.00",
    ]


@pytest.mark.functionality
def test_same_lines_are_not_revised(room):
    """whose `REF SKU CHANGE VALUE` lines are no longer the same"""
    lines = room.start("BOLT", *SOLD, "receive BOLT 4 2", "lots BOLT")
    assert lines[2:] == ["@3 BOLT 4 8.00", "~ @1 never 5 10.00"]


@pytest.mark.functionality
def test_back_dated_order_goes_ahead(room):
    """An `order` or a `cancel` has no such lines, so it is never listed."""
    room.start(
        "BOLT", "receive BOLT 5 1", "order BOLT:4 --date 2024-03-05", "fulfil @2 --date 2024-03-06"
    )
    assert room.do("order BOLT:3 --date 2024-03-02", "orders --date 2024-03-06") == [
        "@4 BOLT 3 0",
        "revised @3",
        "@4 ~ BOLT 3 0",
        "@2 ~ BOLT 0 2",
    ]


@pytest.mark.functionality
def test_void_of_a_cancel_reopens_the_order(room):
    """as if it had never been entered, and prints `voided REF`."""
    lines = room.start(
        "BOLT",
        "receive BOLT 5 1",
        "order BOLT:4",
        "cancel @2",
        "void @3",
        "orders --date 2024-03-01",
    )
    assert lines[3:] == ["voided @3", "@2 ~ BOLT 4 0"]


@pytest.mark.functionality
def test_past_orders_and_lots(room):
    """It still judges on that day what has expired or lapsed."""
    room.start(
        "SHAKE MILK",
        "kit SHAKE MILK:1",
        "receive MILK 5 1 --expires 2024-03-04",
        "order MILK:2",
        "cancel @2 --date 2024-03-06",
        "scrap MILK --date 2024-03-07",
    )
    assert room.do(
        "buildable SHAKE --date 2024-03-04",
        "orders --date 2024-03-05",
        "expiring --date 2024-03-06",
    ) == ["3", "@2 ~ MILK 0 2", "MILK ~ @1 2024-03-04 5 5.00"]


@pytest.mark.functionality
def test_reports_default_to_today(room):
    """Every report now takes `--date DATE`, which defaults to today"""
    lines = room.start(
        "BOLT",
        "receive BOLT 1 1",
        "receive BOLT 2 1 --date 2999-01-01",
        "where BOLT",
        "where BOLT --date 2999-01-01",
    )
    assert lines[2:] == ["~ 1 1.00", "~ 3 3.00"]


@pytest.mark.functionality
def test_old_file_whatever_the_day(room):
    """The opening stock and the log of an old file are shown whatever the day."""
    room.use_old_file()
    room.do("ship NUT 1", "receive NUT 1 5 --date 2024-02-10")
    assert room.do("where NUT --date 2020-01-01", "history NUT --date 2020-01-01", "lots NUT") == [
        "~ 1 1.01",
        "- 2024-01-06 receive 1 -",
        "~ @2 never 1 5.00",
    ]


@pytest.mark.error
def test_own_fault_at_its_own_place(room):
    """If it fails there, it reports its own fault."""
    room.start("BOLT", *SOLD)
    assert room.fault("ship BOLT 1 --date 2024-03-04") == "insufficient-stock"


@pytest.mark.error
def test_conflict_names_the_first_failure(room):
    """the first line of standard error ends in `error: conflict: REF`, with the first such
    movement of the timeline.
    """
    room.start(
        "BOLT", "receive BOLT 5 1", "ship BOLT 2 --date 2024-03-09", "ship BOLT 2 --date 2024-03-05"
    )
    assert room.complaint("ship BOLT 4 --date 2024-03-02") == "error: conflict: @3"
    assert room.complaint("order BOLT:2 --date 2024-03-02") == "error: conflict: @2"


@pytest.mark.error
def test_batch_lines_are_judged_in_turn(room):
    """In a batch, each line is judged when its turn comes."""
    room.start("BOLT", *SOLD)
    assert room.complaint("batch", "void @1", "receive BOLT 5 3") == "line 1: error: conflict: @2"
    assert room.do("receive BOLT 5 3", "void @1") == ["@3 BOLT 5 15.00", "revised @2", "voided @1"]


@pytest.mark.error
def test_conflicts_over_orders(room):
    """If a remaining movement would fail, the fault is `conflict`, as above."""
    room.start(
        "BOLT",
        "receive BOLT 1 1",
        "order BOLT:3",
        "fulfil @2 --date 2024-03-03",
        "cancel @2 --date 2024-03-05",
    )
    assert room.complaint("void @2") == "error: conflict: @3"
    assert room.complaint("receive BOLT 2 1 --date 2024-03-02") == "error: conflict: @4"


@pytest.mark.error
def test_how_far_back(room):
    """only a movement that is dated within that limit may be voided."""
    lines = room.start(
        "A",
        f"count A 0 --date {room.day(-1)}",
        f"count A 0 --date {room.day(WINDOW_DAYS)}",
        "count A 0",
        "count A 0",
        "void @3",
    )
    assert lines[2:] == ["@3 A 0 0.00", "@4 A 0 0.00", "voided @3"]
    assert room.fault(f"count A 0 --date {room.day(-1)}") == "out-of-order"
    assert room.fault("void @1") == "out-of-order"
    assert room.do("void @2", "void @1") == ["voided @2", "voided @1"]


@pytest.mark.error
def test_unknown_movement(room):
    """`void` is given anything but the REF of a movement in the timeline"""
    room.start("A", "count A 1", "count A 2", "void @2")
    for ref in ["@2", "@3", "1"]:
        assert room.fault(f"void {ref}") == "unknown-movement", ref


@pytest.mark.error
def test_order_outside_the_timeline(room):
    """To `fulfil` or `cancel` an order that is voided, or comes later in the timeline, is
    `unknown-order`.
    """
    room.start("A", "receive A 5 1", "order A:1", "order A:1 --date 2024-03-05", "void @2")
    assert room.fault("cancel @2 --date 2024-03-05") == "unknown-order"
    assert room.fault("fulfil @3 --date 2024-03-04") == "unknown-order"
