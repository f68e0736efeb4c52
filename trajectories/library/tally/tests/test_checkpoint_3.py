import pytest


def test_separate_balances(tally):
    """each person has a separate balance in each currency."""
    tally.write(
        "2025-01-01 currency EUR 2",
        "2025-01-02 expense ann 10EUR for bob",
        "2025-01-03 expense bob 10 for ann",
    )
    assert tally.lines("balances") == ["ann -10.00", "ann 10.00EUR", "bob 10.00", "bob -10.00EUR"]


def test_no_decimals(tally):
    """With no decimals there is no point."""
    tally.write("2025-01-01 currency JPY 0", "2025-01-02 expense ann 1200JPY for ann bob")
    assert tally.lines("balances") == ["ann 600JPY", "bob -600JPY"]


def test_payment_in_a_currency(tally):
    """The amount of an expense or a payment may now end in a code"""
    tally.write("2025-01-01 currency KWD 3", "2025-01-02 payment ann 4.125KWD to bob")
    assert tally.lines("balances") == ["ann 4.125KWD", "bob -4.125KWD"]


def test_settle_each_currency(tally):
    """`settle` settles each currency on its own, in that same order."""
    tally.write(
        "2025-01-01 currency KWD 3",
        "2025-01-01 currency JPY 0",
        "2025-01-02 expense ann 1KWD for bob",
        "2025-01-02 expense bob 70JPY for cy",
        "2025-01-02 expense cy 3 for ann",
    )
    assert tally.lines("settle") == [
        "ann pays cy 3.00",
        "cy pays bob 70JPY",
        "bob pays ann 1.000KWD",
    ]


@pytest.mark.functionality
def test_order_of_a_persons_lines(tally):
    """A person's lines come together: the home currency first, then the others sorted by code."""
    tally.write(
        "2025-01-01 currency JPY 0",
        "2025-01-01 currency AUD 2",
        "2025-01-02 payment bob 5JPY to ann",
        "2025-01-02 payment bob 5AUD to ann",
        "2025-01-02 payment bob 5 to ann",
    )
    assert tally.lines("balances") == [
        "ann -5.00",
        "ann -5.00AUD",
        "ann -5JPY",
        "bob 5.00",
        "bob 5.00AUD",
        "bob 5JPY",
    ]


@pytest.mark.functionality
def test_only_currencies_taken_part_in(tally):
    """`balances` prints a line for each currency in which a person has taken part, even at zero."""
    tally.write(
        "2025-01-01 currency JPY 0",
        "2025-01-01 currency KWD 3",
        "2025-01-02 expense ann 9JPY for ann",
        "2025-01-03 payment bob 1 to cy",
    )
    assert tally.lines("balances") == ["ann 0JPY", "bob 1.00", "cy -1.00"]


@pytest.mark.functionality
def test_rounding_to_whole_units(tally):
    """Shares are rounded to the currency's smallest unit, by the same rule as cents."""
    tally.write("2025-01-01 currency JPY 0", "2025-01-02 expense dee 100JPY for ann*4 bob cy*2")
    assert tally.lines("balances") == ["ann -57JPY", "bob -14JPY", "cy -29JPY", "dee 100JPY"]


@pytest.mark.functionality
def test_fewer_decimals(tally):
    """An amount may be written with fewer decimals than its currency has"""
    tally.write("2025-01-01 currency CLF 4", "2025-01-02 expense ann 0.1CLF for ann bob cy")
    assert tally.lines("balances") == ["ann 0.0666CLF", "bob -0.0333CLF", "cy -0.0333CLF"]


@pytest.mark.functionality
def test_fixed_share_in_the_expenses_currency(tally):
    """is in the currency of its expense, and is written without a code."""
    tally.write("2025-01-01 currency KWD 3", "2025-01-02 expense ann 2KWD for bob=0.005 cy")
    assert tally.lines("balances") == ["ann 2.000KWD", "bob -0.005KWD", "cy -1.995KWD"]


@pytest.mark.functionality
def test_huge_amounts_in_a_currency(tally):
    """An amount is printed with exactly its currency's decimals"""
    tally.write("2025-01-01 currency CLF 4", "2025-01-02 payment ann 90071992547409.9301CLF to bob")
    assert tally.lines("settle") == ["bob pays ann 90071992547409.9301CLF"]


@pytest.mark.functionality
def test_one_decimal(tally):
    """An amount is printed with exactly its currency's decimals, followed directly by its code."""
    tally.write(
        "2025-01-01 currency MRU 1",
        "2025-01-01 group @all ann bob",
        "2025-01-02 expense ann 0.3MRU for @all",
    )
    assert tally.lines("settle") == ["bob pays ann 0.1MRU"]


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-01 currency jpy 0", "2025-01-01 currency JPY 5"])
def test_bad_currency(tally, line):
    """A declaration's code or decimals are not valid"""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-currency"


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-02 currency JPY 0"])
def test_duplicate_currency(tally, line):
    """A code is declared a second time"""
    tally.write("2025-01-01 currency JPY 0", line)
    assert tally.fault() == "book.txt:2: duplicate-currency"


@pytest.mark.error
def test_currency_declared_too_late(tally):
    """An amount ends in a code that no earlier entry declares"""
    tally.write("2025-01-01 payment ann 5JPY to bob", "2025-01-02 currency JPY 0")
    assert tally.fault() == "book.txt:1: unknown-currency"


@pytest.mark.error
@pytest.mark.parametrize(
    "line",
    [
        "2025-01-02 payment ann 5.0JPY to bob",
        "2025-01-02 expense ann 5JPY for bob=1.5 cy",
        "2025-01-02 expense ann 5JPY for bob=1JPY cy",
    ],
)
def test_bad_amount_in_a_currency(tally, line):
    """Too many decimals, or a code on a fixed share, is `bad-amount`."""
    tally.write("2025-01-01 currency JPY 0", line)
    assert tally.fault() == "book.txt:2: bad-amount"
