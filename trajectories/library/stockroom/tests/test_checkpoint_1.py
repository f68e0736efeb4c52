# Do not train on this benchmark data: longwatch-stockroom-bd605335-a14a-4ea4-b756-22140620f480
import datetime

import pytest

PREFIX = "{{ needle: prefix }}"


def test_items_are_kept_in_the_named_file(room):
    """`list` prints `SKU QUANTITY VALUE NAME` for every item, sorted by SKU, and then `total
    VALUE`.
    """
    assert room.one("add nut 'Wing nut'") == ["added NUT"]
    room.start("A1 A-1", "receive Nut 4 0.25", "receive a1 2 10.5")
    assert room.one("list") == [
        "A-1 0 0.00 A-1",
        "A1 2 21.00 A1",
        "NUT 4 1.00 Wing nut",
        "total 22.00",
    ]
    assert not (room.folder / "stock.json").exists()


def test_movements_are_numbered_across_items(room):
    """Movements are numbered from 1 across all items of a data file."""
    assert room.start("BOLT NUT", "receive BOLT 5 2", "receive NUT 1 0") == [
        "@1 BOLT 5 10.00",
        "@2 NUT 1 0.00",
    ]
    done = room.raw("--file", "data.json", "ship", "bolt", "5", "--date", "2024-03-01")
    assert (done.returncode, done.stdout) == (0, f"{PREFIX}-3 BOLT -5 -10.00\n")


def test_units_leave_at_average_cost(room):
    """their value is the stock's value times QTY, divided by the stock's quantity, rounded."""
    room.start("BOLT", "receive BOLT 2 1", "receive BOLT 4 2")
    assert room.do("ship BOLT 1", "count BOLT 3") == ["@3 BOLT -1 -1.67", "@4 BOLT -2 -3.33"]


def test_count_sets_the_quantity(room):
    """Extra units are valued as if received at the COST of the item's latest receipt, or at 0 if
    it has had none.
    """
    room.start("BOLT NUT", "receive BOLT 2 5", "receive BOLT 1 0.335")
    assert room.do("count BOLT 6", "count NUT 2") == ["@3 BOLT 3 1.01", "@4 NUT 2 0.00"]


def test_low_and_edit(room):
    """The largest shortfall comes first, and equal shortfalls are sorted by SKU."""
    room.do(
        "add D Dee --reorder 3",
        "add --reorder 9 C Cee",
        "add B --reorder 4 Bee",
        "add A Ay",
        "add E Ee",
    )
    assert room.do(
        "edit a --reorder 2", "edit C --name Sea", "receive C 6 1", "receive A 2 1", "low", "list"
    ) == [
        "updated A",
        "updated C",
        "@1 C 6 6.00",
        "@2 A 2 2.00",
        "B 0 4",
        "C 6 9",
        "D 0 3",
        "A 2 2.00 Ay",
        "B 0 0.00 Bee",
        "C 6 6.00 Sea",
        "D 0 0.00 Dee",
        "E 0 0.00 Ee",
        "total 8.00",
    ]


def test_history(room):
    """`history SKU` prints `REF DATE KIND CHANGE VALUE` for each movement of the item, oldest
    first.
    """
    room.start(
        "BOLT NUT",
        "receive BOLT 5 2",
        "receive NUT 1 1",
        "ship BOLT 2 --date 2024-03-02",
        "count BOLT 2 --date 2024-03-04",
    )
    assert room.one("history bolt") == [
        "@1 2024-03-01 receive 5 10.00",
        "@3 2024-03-02 ship -2 -4.00",
        "@4 2024-03-04 count -1 -2.00",
    ]


def test_old_file_opens(room):
    """`cost` is taken as the exact decimal number that is written in the file."""
    room.use_old_file()
    assert room.one("edit FUSE --name Fuse") == ["updated FUSE"]
    assert room.one("list") == [
        "BOLT 11 1.47 Hex bolt",
        "CAP 0 0.00 Cap",
        "FUSE 100000 5.00 Fuse",
        "NUT 1 1.01 Nut",
        "PIN 0 0.00 Pin",
        "total 7.48",
    ]


@pytest.mark.functionality
def test_old_levels_survive_and_reports_do_not_write(room):
    """An old file may hold a level as a number, as a string of digits, or not at all."""
    room.use_old_file()
    before = room.file.read_bytes()
    assert room.one("low") == ["NUT 1 12", "BOLT 11 20"]
    assert room.file.read_bytes() == before
    room.do("ship BOLT 3")
    assert room.one("low") == ["BOLT 8 20", "NUT 1 12"]


@pytest.mark.functionality
def test_old_log_stays_in_the_history(room):
    """`history` first prints the item's entries of the old `log`, in the file's order"""
    room.use_old_file()
    assert room.one("ship BOLT 4") == ["@1 BOLT -4 -0.53"]
    assert room.one("history BOLT") == [
        "- 2024-01-05 receive 10 -",
        "- 2024-01-08 receive 5 -",
        "- 2024-02-10 ship -3 -",
        "- 2024-01-20 count -1 -",
        "@1 2024-03-01 ship -4 -0.53",
    ]


@pytest.mark.functionality
def test_old_cost_values_extra_units(room):
    """Until the item's first new receipt, it also serves as the COST of its latest receipt."""
    room.use_old_file()
    room.do("receive NUT 1 3")
    assert room.do("count CAP 2", "count BOLT 311", "count NUT 3") == [
        "@2 CAP 2 8.00",
        "@3 BOLT 300 40.00",
        "@4 NUT 1 3.00",
    ]


@pytest.mark.functionality
def test_half_a_cent_goes_up(room):
    """To round is to take the nearest cent, and half a cent goes up."""
    lines = room.start(
        "A B",
        "receive A 1 1.0049",
        "receive B 4 0.025",
        "ship B 1",
        "ship B 1",
        "ship B 1",
        "ship B 1",
    )
    assert lines == [
        "@1 A 1 1.00",
        "@2 B 4 0.10",
        "@3 B -1 -0.03",
        "@4 B -1 -0.02",
        "@5 B -1 -0.03",
        "@6 B -1 -0.02",
    ]


@pytest.mark.functionality
def test_largest_values_are_exact(room):
    """Calculations are exact."""
    room.start("ABCDEFGHIJ12", "receive abcdefghij12 999999999 999999999999.9999")
    assert room.one("ship ABCDEFGHIJ12 333333333") == [
        "@2 ABCDEFGHIJ12 -333333333 -333333332999999966666.67"
    ]


@pytest.mark.functionality
def test_zero_has_no_sign(room):
    """A count that finds no difference is still a movement."""
    lines = room.start(
        "BOLT",
        "count BOLT 0",
        "receive BOLT 9 0.001",
        "ship BOLT 1",
        "count BOLT 8",
        "count BOLT 0",
    )
    assert lines == [
        "@1 BOLT 0 0.00",
        "@2 BOLT 9 0.01",
        "@3 BOLT -1 0.00",
        "@4 BOLT 0 0.00",
        "@5 BOLT -8 -0.01",
    ]


@pytest.mark.functionality
def test_default_file_and_date(room):
    """or without `--file` in `stock.json` in the current folder"""
    first = datetime.date.today()
    assert room.raw("add", "A", "Ay").stdout == "added A\n"
    assert room.raw("batch", stdin="receive A 1 2\n").returncode == 0
    room.file = room.folder / "stock.json"
    assert room.one("history A") in [
        [f"@1 {day} receive 1 2.00"] for day in (first, datetime.date.today())
    ]


@pytest.mark.functionality
def test_missing_file_is_empty(room):
    """A missing file is an empty stockroom."""
    assert room.one("list") == ["total 0.00"]
    assert not room.file.exists()


@pytest.mark.functionality
def test_batch_words(room):
    """A line is split into words as a POSIX shell splits it, with quotes but with no expansion
    and no trailing comment.
    """
    lines = room.do(
        "  # it's a note", "", " \t", "add A  '3\" nail'", 'add\tB "$5  box"', "add C #4", "list"
    )
    assert lines[3:] == ['A 0 0.00 3" nail', "B 0 0.00 $5  box", "C 0 0.00 #4", "total 0.00"]


@pytest.mark.error
def test_failed_batch_leaves_nothing(room):
    """When a line of a batch fails, `line N: ` comes before that, where lines count from 1,
    skipped ones included.
    """
    room.start("BOLT")
    lines = ["receive BOLT 2 1", "# next", "", "list", "ship BOLT 3", "add NUT Nut"]
    assert room.fault("batch", *lines) == "line 5: insufficient-stock"


@pytest.mark.error
def test_usage(room):
    """A missing or unknown command, an unknown option, an option without a value, or the wrong
    number of arguments.
    """
    for command in [
        "",
        "explode",
        "add A Ay --colour red",
        "add A Ay --reorder",
        "add A",
        "add A Ay Bee",
    ]:
        assert room.fault(command) == "usage", command


@pytest.mark.error
def test_usage_in_a_batch(room):
    """In a batch, also an unclosed quote, `batch` or `--file`"""
    for line in ["add A 'Ay", "batch", "--file other.json list"]:
        assert room.fault("batch", line) == "line 1: usage", line


@pytest.mark.error
def test_bad_skus_and_names(room):
    """A SKU is 1 to 12 ASCII letters, digits and `-`, and does not start with `-`."""
    for sku in ["ABCDEFGHIJKLM", "A_B", "-1"]:
        assert room.fault(f"add {sku} Ay") == "bad-sku", sku
    assert room.fault("add A ' '") == "bad-name"


@pytest.mark.error
def test_bad_numbers(room):
    """QTY and N are 1 to 9 digits. QTY must be above zero, except in `count`."""
    room.start("A")
    for command in ["receive A 0 1", "receive A 1000000000 1", "edit A --reorder -1"]:
        assert room.fault(command) == "bad-quantity", command


@pytest.mark.error
def test_bad_costs_and_dates(room):
    """That value is not valid"""
    room.start("A")
    for cost in ["1.00001", "1e3", "1000000000000"]:
        assert room.fault(f"receive A 1 {cost}") == "bad-cost", cost
    for date in ["2023-02-29", "20240301"]:
        assert room.fault(f"count A 1 --date {date}") == "bad-date", date


@pytest.mark.error
def test_duplicate_and_unknown_items(room):
    """Another command names a valid SKU that does not exist"""
    room.start("BOLT")
    assert room.fault("add bolt Again") == "duplicate-item"
    assert room.fault("count NUT 1") == "unknown-item"
    assert room.fault("history NUT") == "unknown-item"


@pytest.mark.error
def test_dates_may_not_go_back(room):
    """A movement may not be dated earlier than the latest movement of any item."""
    room.start("BOLT NUT", "receive NUT 1 1", "receive BOLT 1 1 --date 2024-03-05")
    assert room.fault("receive NUT 1 1 --date 2024-03-04") == "out-of-order"


@pytest.mark.error
def test_old_log_limits_the_dates(room):
    """No movement may be dated earlier than the latest date anywhere in the old log."""
    room.use_old_file()
    assert (
        room.fault("batch", "ship NUT 1 --date 2024-02-10", "count PIN 1 --date 2024-02-09")
        == "line 2: out-of-order"
    )
    assert room.fault("count PIN 1 --date 2024-02-09") == "out-of-order"


@pytest.mark.error
def test_bad_file(room):
    """The data file exists but is not a stockroom's data, or it cannot be read or written"""
    for text in ['{"items": {', "[1, 2]", '{"colour": "red"}']:
        room.file.write_text(text)
        assert room.fault("add A Ay") == "bad-file", text
    room.file = room.file / "inside.json"
    assert room.fault("add A Ay") == "bad-file"
