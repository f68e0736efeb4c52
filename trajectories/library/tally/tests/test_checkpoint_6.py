import pytest


def test_void(tally):
    """`void` cancels the labelled entry: every command behaves as if it had never been written."""
    tally.write(
        "2025-01-01 expense cy 8 for ann ^taxi",
        "2025-01-02 payment ann 1 to bob ^cash",
        "2025-01-03 void ^taxi",
    )
    assert tally.lines("balances") == ["ann 1.00", "bob -1.00"]
    assert tally.lines("statement", "ann") == ["2025-01-02 payment 1.00 1.00"]


def test_amend(tally):
    """`amend` gives the labelled entry a new amount"""
    tally.write("2025-01-01 expense ann 10 for bob=4 cy ^taxi", "2025-01-02 amend ^taxi 12.5")
    assert tally.lines("settle") == ["cy pays ann 8.50", "bob pays ann 4.00"]


def test_rename(tally):
    """All of OLD's entries, earlier and later ones, count for NEW, and OLD is listed nowhere."""
    tally.write(
        "2025-01-01 expense ann 1 for bob",
        "2025-01-01 expense ann 2 for rob",
        "2025-01-02 rename bob rob",
        "2025-01-03 expense ann 4 for bob",
    )
    assert tally.lines("balances") == ["ann 7.00", "rob -7.00"]


@pytest.mark.functionality
def test_label_changes_nothing(tally):
    """A label changes no figure."""
    tally.write("2025-01-01 expense ann 10 for bob cy ^lunch_2 ; soup")
    assert tally.lines("balances") == ["ann 10.00", "bob -5.00", "cy -5.00"]


@pytest.mark.functionality
def test_label_in_a_csv_file(tally):
    """In a CSV file, the optional column `label` holds it, without the `^`."""
    tally.write("2025-01-05 amend ^rent 7", "include bank.csv")
    tally.write(
        "date,kind,payer,amount,people,label",
        "2025-01-01,payment,ann,70,bob,rent",
        "2025-01-02,payment,ann,1,bob,",
        path="bank.csv",
    )
    assert tally.lines("balances") == ["ann 8.00", "bob -8.00"]


@pytest.mark.functionality
def test_amended_entry_keeps_its_place(tally):
    """The entry keeps its date and its place in statements."""
    tally.write(
        "2025-01-01 payment ann 1 to bob ^first",
        "2025-01-02 payment ann 2 to bob",
        "2025-01-03 amend ^first 5",
    )
    assert tally.lines("statement", "ann") == [
        "2025-01-01 payment 5.00 5.00",
        "2025-01-02 payment 2.00 7.00",
    ]


@pytest.mark.functionality
def test_amend_keeps_the_currency(tally):
    """written without a code, in the entry's own currency."""
    tally.write(
        "2025-01-01 currency KWD 3",
        "2025-01-02 payment ann 1KWD to bob ^cash",
        "2025-01-03 amend ^cash 0.125",
    )
    assert tally.lines("balances") == ["ann 0.125KWD", "bob -0.125KWD"]


@pytest.mark.functionality
def test_amend_uses_the_group_of_its_day(tally):
    """Its shares are worked out afresh, with groups as they stood at that entry."""
    tally.write(
        "2025-01-01 group @flat ann bob",
        "2025-01-02 expense dee 2 for @flat ^gas",
        "2025-01-03 group @flat cy",
        "2025-01-04 amend ^gas 3.01",
    )
    assert tally.lines("balances") == ["ann -1.51", "bob -1.50", "dee 3.01"]


@pytest.mark.functionality
def test_latest_amendment_counts(tally):
    """Of several amendments, the latest counts."""
    tally.write(
        "2025-01-01 payment ann 1 to bob ^cash",
        "2025-01-05 amend ^cash 3",
        "2025-01-04 amend ^cash 2",
    )
    assert tally.lines("balances") == ["ann 3.00", "bob -3.00"]


@pytest.mark.functionality
def test_expense_lists_both_names(tally):
    """Shares are worked out for the names as they are written, and added up afterwards, so an
    expense may list both names.
    """
    tally.write("2025-01-01 rename bob rob", "2025-01-02 expense ann 0.05 for bob rob cy")
    assert tally.lines("balances") == ["ann 0.05", "cy -0.01", "rob -0.04"]


@pytest.mark.functionality
def test_statement_under_either_name(tally):
    """A statement for either name is that person's statement, with one line for each entry."""
    tally.write("2025-01-01 expense ann 4 for bob rob", "2025-01-02 rename bob rob")
    assert tally.lines("statement", "bob") == ["2025-01-01 expense -4.00 -4.00"]
    assert tally.lines("statement", "rob") == ["2025-01-01 expense -4.00 -4.00"]


@pytest.mark.functionality
def test_renamed_twice(tally):
    """NEW may be renamed in its turn."""
    tally.write(
        "2025-01-01 expense ann 1 for bob",
        "2025-01-02 rename bob rob",
        "2025-01-03 rename rob robert",
    )
    assert tally.lines("settle") == ["robert pays ann 1.00"]


@pytest.mark.functionality
def test_corrections_after_the_cut_off(tally):
    """With `--until`, corrections that are dated after the cut-off have no effect"""
    tally.write(
        "2025-01-01 payment ann 1 to bob ^cash",
        "2025-01-02 amend ^cash 2",
        "2025-01-03 rename bob rob",
        "2025-01-04 void ^cash",
    )
    assert tally.lines("balances", "--until", "2025-01-02") == ["ann 2.00", "bob -2.00"]


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-01 payment ann 1 to bob ^2nd"])
def test_bad_label(tally, line):
    """A label that is not valid is `bad-name`."""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-name"


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-03 expense ann 1 for bob ^cash"])
def test_duplicate_label(tally, line):
    """Using a label on a second entry is `duplicate-label`, even if the first was voided."""
    tally.write("2025-01-01 payment ann 1 to bob ^cash", "2025-01-02 void ^cash", line)
    assert tally.fault() == "book.txt:3: duplicate-label"


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-03 void ^card", "2025-01-03 amend ^cash 2"])
def test_unknown_label(tally, line):
    """whose label is on no earlier entry, or on a voided one, is `unknown-label`."""
    tally.write("2025-01-01 payment ann 1 to bob ^cash", "2025-01-02 void ^cash", line)
    assert tally.fault() == "book.txt:3: unknown-label"


@pytest.mark.error
def test_amend_breaks_the_split(tally):
    """A fault that the new amount causes, such as `bad-split`, is reported at the `amend` line."""
    tally.write("2025-01-01 expense ann 10 for bob=4 cy ^taxi", "2025-01-02 amend ^taxi 3")
    assert tally.fault() == "book.txt:2: bad-split"


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-02 rename rob bob"])
def test_rename_back(tally, line):
    """A `rename` of two names that are one person already is `duplicate-name`."""
    tally.write("2025-01-01 rename bob rob", line)
    assert tally.fault() == "book.txt:2: duplicate-name"
