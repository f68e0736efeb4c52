import pytest


def test_include(tally):
    """This line, which has no date, reads another file's entries at its place."""
    tally.write("2025-01-01 group @flat ann bob", "include more.txt")
    tally.write("2025-01-02 expense cy 4 for @flat", path="more.txt")
    assert tally.lines("balances") == ["ann -2.00", "bob -2.00", "cy 4.00"]


def test_csv_on_the_command_line(tally):
    """is read as CSV, whether it is included or named on the command line."""
    tally.write(
        "date,kind,payer,amount,people",
        "2025-01-01,expense,ann,9,bob*2 cy",
        "2025-01-02,payment,bob,1.5,ann",
        path="book.csv",
    )
    assert tally.lines(path="book.csv") == ["ann 7.50", "bob -4.50", "cy -3.00"]


def test_included_csv_shares_groups_and_currencies(tally):
    """Each row means what the same entry would mean in a journal"""
    tally.write(
        "2025-01-01 currency JPY 0", "2025-01-01 group @flat ann*4 bob cy*2", "include bank.csv"
    )
    tally.write(
        "date,kind,payer,amount,people,currency",
        "2025-01-02,expense,dee,100,@flat,JPY",
        "2025-01-03,payment,ann,2,dee,",
        path="bank.csv",
    )
    assert tally.lines("balances") == [
        "ann 2.00",
        "ann -57JPY",
        "bob -14JPY",
        "cy -29JPY",
        "dee -2.00",
        "dee 100JPY",
    ]


def test_statement_in_date_order(tally):
    """A statement follows this order."""
    tally.write("2025-01-09 payment ann 1 to bob", "2025-01-02 payment ann 2 to bob")
    assert tally.lines("statement", "ann") == [
        "2025-01-02 payment 2.00 2.00",
        "2025-01-09 payment 1.00 3.00",
    ]


@pytest.mark.functionality
def test_paths_are_relative_to_their_file(tally):
    """relative to the folder of the file that holds the line. An included file may include
    others.
    """
    tally.write("include year/all.txt")
    tally.write("include may.txt", path="year/all.txt")
    tally.write("2025-01-01 payment ann 1 to bob", path="year/may.txt")
    tally.write("2025-01-01 payment ann 9 to bob", path="may.txt")
    assert tally.lines("balances") == ["ann 1.00", "bob -1.00"]


@pytest.mark.functionality
def test_columns_in_any_order(tally):
    """Its first line names the columns, in any order"""
    tally.write("people,amount,payer,kind,date", "bob,3,ann,payment,2025-01-01", path="book.csv")
    assert tally.lines(path="book.csv") == ["ann 3.00", "bob -3.00"]


@pytest.mark.functionality
def test_quotes_and_byte_order_mark(tally):
    """It has commas between its cells, which may be quoted, and may begin with a byte order
    mark.
    """
    tally.write(
        "\ufeffdate,note,kind,payer,amount,people",
        '2025-01-01,"tea; milk, buns",expense,ann,"4","bob cy"',
        path="book.csv",
    )
    assert tally.lines(path="book.csv") == ["ann 4.00", "bob -2.00", "cy -2.00"]


@pytest.mark.functionality
def test_spaces_and_empty_rows(tally):
    """Spaces around a cell's value are ignored, and so are rows with no values."""
    tally.write(
        "date,kind,payer,amount,people",
        ",,,,",
        "",
        " 2025-01-01 , payment , ann , 3 , bob ",
        path="book.csv",
    )
    assert tally.lines(path="book.csv") == ["ann 3.00", "bob -3.00"]


@pytest.mark.functionality
def test_definitions_take_effect_by_date(tally):
    """This holds for groups and currencies too"""
    tally.write(
        "2025-01-05 expense cy 6JPY for @flat",
        "2025-01-07 group @flat bob",
        "2025-01-02 group @flat ann",
        "2025-01-01 currency JPY 0",
    )
    assert tally.lines("balances") == ["ann -6JPY", "cy 6JPY"]


@pytest.mark.functionality
def test_one_date_keeps_the_reading_order(tally):
    """entries of one date in the order in which they were read."""
    tally.write(
        "2025-01-01 payment ann 3 to bob", "include more.txt", "2025-01-01 payment ann 2 to bob"
    )
    tally.write("2025-01-01 expense ann 1 for bob", path="more.txt")
    assert tally.lines("statement", "ann") == [
        "2025-01-01 payment 3.00 3.00",
        "2025-01-01 expense 1.00 4.00",
        "2025-01-01 payment 2.00 6.00",
    ]


@pytest.mark.error
def test_group_dated_after_its_use(tally):
    """They take effect in order of date"""
    tally.write("2025-01-09 group @flat bob", "2025-01-02 expense ann 5 for @flat")
    assert tally.fault() == "book.txt:2: unknown-group"


@pytest.mark.error
def test_fault_in_an_included_file(tally):
    """The file is shown as the folder of the including file, as that one is shown, joined with
    PATH.
    """
    tally.write("include year/all.txt")
    tally.write("include may.txt", path="year/all.txt")
    tally.write("", "2025-01-01 expense ann 5 for bob=6", path="year/may.txt")
    assert tally.fault() == "year/may.txt:2: bad-split"


@pytest.mark.error
def test_missing_include(tally):
    """A file that cannot be read is `unreadable`, reported at the `include` line."""
    tally.write("", "include absent.txt")
    assert tally.fault() == "book.txt:2: unreadable"


@pytest.mark.error
def test_include_by_another_path(tally):
    """Including a file that has been read already, by whatever path, is `duplicate-include`"""
    tally.write("include year/all.txt")
    tally.write("", "include ../book.txt", path="year/all.txt")
    assert tally.fault() == "year/all.txt:2: duplicate-include"


@pytest.mark.error
def test_bad_header(tally):
    """A header that lacks a required column is `bad-header`, at line 1."""
    tally.write("date,kind,payer,people", "2025-01-01,payment,ann,bob", path="book.csv")
    assert tally.fault(path="book.csv") == "book.csv:1: bad-header"


@pytest.mark.error
def test_row_of_another_kind(tally):
    """A row of any other kind is `bad-entry`."""
    tally.write("date,kind,payer,amount,people", "2025-01-01,group,@flat,ann,bob", path="book.csv")
    assert tally.fault(path="book.csv") == "book.csv:2: bad-entry"


@pytest.mark.error
def test_row_has_the_same_faults(tally):
    """has the same faults, with the header as line 1."""
    tally.write(
        "date,kind,payer,amount,people", "", "2025-01-01,payment,ann,5,ann", path="book.csv"
    )
    assert tally.fault(path="book.csv") == "book.csv:3: duplicate-name"
