import pytest


def test_expense_is_shared_equally(tally):
    """An expense raises the payer's balance by its amount, and lowers the balance of each listed
    person by an equal share.
    """
    tally.write("2025-01-01 expense ann 30 for ann bob cy")
    assert tally.lines("balances") == ["ann 20.00", "bob -10.00", "cy -10.00"]


def test_payment_moves_both_balances(tally):
    """A payment raises the payer's balance by its amount, and lowers the receiver's by the same."""
    tally.write("2025-01-01 expense ann 8.5 for bob", "2025-01-02 payment bob 8.45 to ann")
    assert tally.lines("balances") == ["ann 0.05", "bob -0.05"]


def test_payer_without_a_share(tally):
    """The payer has a share only when listed."""
    tally.write("2025-01-01 expense zoe 12 for al_2 bob")
    assert tally.lines("balances") == ["al_2 -6.00", "bob -6.00", "zoe 12.00"]


def test_settle_goes_by_the_balances_of_the_moment(tally):
    """At each step, whoever then owes most pays whoever is then owed most, as much as brings one
    of the two to zero.
    """
    tally.write(
        "2025-01-01 expense ann 7 for cy",
        "2025-01-01 expense bob 3 for cy",
        "2025-01-01 expense ann 2 for dee",
        "2025-01-01 expense bob 5 for dee",
    )
    assert tally.lines("settle") == ["cy pays ann 9.00", "dee pays bob 7.00", "cy pays bob 1.00"]


@pytest.mark.functionality
def test_leftover_cents_follow_the_list(tally):
    """Cents that are left over go one each to the people listed first."""
    tally.write("2025-01-01 expense dee 0.11 for cy bob ann")
    assert tally.lines("balances") == ["ann -0.03", "bob -0.04", "cy -0.04", "dee 0.11"]


@pytest.mark.functionality
def test_huge_amounts_stay_exact(tally):
    """There is no upper limit, and every calculation is exact to the cent."""
    tally.write("2025-01-01 expense ann 123456789012345678901234567890.01 for bob cy")
    assert tally.lines("balances") == [
        "ann 123456789012345678901234567890.01",
        "bob -61728394506172839450617283945.01",
        "cy -61728394506172839450617283945.00",
    ]


@pytest.mark.functionality
def test_zero_balances_are_listed(tally):
    """It lists everyone who takes part in an expense or a payment, even with a balance of zero."""
    tally.write("2025-01-01 expense bob 0.29 for ann", "2025-01-02 payment ann 0.29 to bob")
    assert tally.lines("balances") == ["ann 0.00", "bob 0.00"]


@pytest.mark.functionality
def test_comments_and_empty_lines(tally):
    """A `;` starts a comment that runs to the end of its line. Lines with no words are ignored."""
    tally.write("; Café trip", "", "  ", "2025-01-01 expense ann 4 for bob;cy")
    assert tally.lines("balances") == ["ann 4.00", "bob -4.00"]


@pytest.mark.functionality
def test_tabs_and_runs_of_spaces(tally):
    """Words are separated by one or more spaces or tabs."""
    tally.write("2025-01-01\texpense   ann\t 4  for bob")
    assert tally.lines("balances") == ["ann 4.00", "bob -4.00"]


@pytest.mark.functionality
def test_settle_breaks_ties_by_name(tally):
    """Between equal balances, the name that sorts first is chosen."""
    tally.write("2025-01-01 expense dee 5 for ann", "2025-01-01 expense cy 5 for bob")
    assert tally.lines("settle") == ["ann pays cy 5.00", "bob pays dee 5.00"]


@pytest.mark.functionality
def test_nothing_to_settle(tally):
    """When all balances are zero it prints nothing."""
    tally.write("2025-01-01 expense ann 5 for ann")
    assert tally.lines("settle") == []


@pytest.mark.error
@pytest.mark.parametrize(
    "line",
    [
        "2025-01-01 refund ann 5 to bob",
        "2025-01-01 expense ann 5 for",
        "2025-01-01 payment ann 5 to bob cy",
    ],
)
def test_bad_entry(tally, line):
    """The line has the wrong words, or the wrong number of them"""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-entry"


@pytest.mark.error
@pytest.mark.parametrize(
    "line", ["2025-02-29 expense ann 5 for bob", "20250101 expense ann 5 for bob"]
)
def test_bad_date(tally, line):
    """A date is a day of the calendar, written `YYYY-MM-DD`."""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-date"


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-01 expense ann 5 for Bob"])
def test_bad_name(tally, line):
    """A name is not valid"""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-name"


@pytest.mark.error
@pytest.mark.parametrize(
    "line", ["2025-01-01 expense ann 0.00 for bob", "2025-01-01 payment ann 1.005 to bob"]
)
def test_bad_amount(tally, line):
    """An amount is not valid"""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-amount"


@pytest.mark.error
@pytest.mark.parametrize(
    "line", ["2025-01-01 expense ann 5 for bob cy bob", "2025-01-01 payment ann 5 to ann"]
)
def test_duplicate_name(tally, line):
    """An expense lists a person twice, or a payment goes to its own payer"""
    tally.write(line)
    assert tally.fault() == "book.txt:1: duplicate-name"


@pytest.mark.error
def test_ignored_lines_are_counted(tally):
    """lines count from 1, ignored ones included."""
    tally.write(
        "2025-01-01 expense ann 5 for bob", "; a note", "", "2025-01-02 expense ann -5 for bob"
    )
    assert tally.fault("settle") == "book.txt:4: bad-amount"


@pytest.mark.error
def test_unreadable_journal(tally):
    """A journal that cannot be read as UTF-8 text is reported as `JOURNAL:0: unreadable`."""
    (tally.folder / "book.txt").write_bytes(b"; caf\xe9\n")
    assert tally.fault() == "book.txt:0: unreadable"
    assert tally.fault(path="absent.txt") == "absent.txt:0: unreadable"
