import pytest


def test_statement(tally):
    """`statement` prints `DATE KIND CHANGE BALANCE` for each expense and payment in which NAME
    takes part
    """
    tally.write(
        "2025-01-01 expense ann 9 for bob cy",
        "2025-01-02 payment bob 2 to ann",
        "2025-01-03 expense cy 4 for bob dee",
    )
    assert tally.lines("statement", "bob") == [
        "2025-01-01 expense -4.50 -4.50",
        "2025-01-02 payment 2.00 -2.50",
        "2025-01-03 expense -2.00 -4.50",
    ]
    assert tally.lines("statement", "cy") == [
        "2025-01-01 expense -4.50 -4.50",
        "2025-01-03 expense 4.00 -0.50",
    ]


def test_balances_until(tally):
    """Those dated on that day count. A person or a currency that appears only later is not
    listed.
    """
    tally.write(
        "2025-01-01 expense ann 9 for bob cy",
        "2025-01-02 payment bob 2 to ann",
        "2025-01-03 expense cy 4 for bob dee",
    )
    assert tally.lines("balances", "--until", "2025-01-02") == ["ann 7.00", "bob -2.50", "cy -4.50"]


def test_balances_as_json(tally):
    """`currency` is the code, or `null` for the home currency."""
    tally.write(
        "2025-01-01 currency JPY 0",
        "2025-01-02 payment ann 1.5 to bob",
        "2025-01-03 expense ann 7JPY for ann",
    )
    assert tally.json("balances") == [
        {"name": "ann", "amount": "1.50", "currency": None},
        {"name": "ann", "amount": "0", "currency": "JPY"},
        {"name": "bob", "amount": "-1.50", "currency": None},
    ]


def test_settle_as_json(tally):
    """In JSON an amount is a string, written as in text but without its code."""
    tally.write("2025-01-01 currency KWD 3", "2025-01-02 expense ann 3KWD for bob")
    assert tally.json("settle") == [
        {"from": "bob", "to": "ann", "amount": "3.000", "currency": "KWD"}
    ]


@pytest.mark.functionality
def test_statement_as_json(tally):
    """with an object for each line that the text would have, in the same order."""
    tally.write(
        "2025-01-01 expense ann 9 for bob cy",
        "2025-01-02 payment bob 2 to ann",
        "2025-01-03 expense cy 4 for bob dee",
    )
    assert tally.json("statement", "ann") == [
        {
            "date": "2025-01-01",
            "kind": "expense",
            "change": "9.00",
            "balance": "9.00",
            "currency": None,
        },
        {
            "date": "2025-01-02",
            "kind": "payment",
            "change": "-2.00",
            "balance": "7.00",
            "currency": None,
        },
    ]


@pytest.mark.functionality
def test_payer_with_a_share_gets_one_line(tally):
    """so a payer who also has a share gets one line."""
    tally.write("2025-01-01 expense ann 10 for ann=4 bob")
    assert tally.lines("statement", "ann") == ["2025-01-01 expense 6.00 6.00"]


@pytest.mark.functionality
def test_running_balance_for_each_currency(tally):
    """BALANCE is the person's balance in that currency afterwards."""
    tally.write(
        "2025-01-01 currency JPY 0",
        "2025-01-02 payment ann 5JPY to bob",
        "2025-01-03 payment ann 1 to bob",
        "2025-01-04 payment ann 6JPY to bob",
    )
    assert tally.lines("statement", "ann") == [
        "2025-01-02 payment 5JPY 5JPY",
        "2025-01-03 payment 1.00 1.00",
        "2025-01-04 payment 6JPY 11JPY",
    ]


@pytest.mark.functionality
def test_change_of_zero(tally):
    """A change of zero is listed too."""
    tally.write("2025-01-01 expense ann 5 for ann")
    assert tally.lines("statement", "ann") == ["2025-01-01 expense 0.00 0.00"]


@pytest.mark.functionality
def test_statement_through_a_group(tally):
    """CHANGE is what the entry did to that person's balance in all"""
    tally.write("2025-01-01 group @flat ann bob*2", "2025-01-02 expense cy 1 for @flat")
    assert tally.lines("statement", "bob") == ["2025-01-02 expense -0.67 -0.67"]


@pytest.mark.functionality
def test_statement_of_a_stranger(tally):
    """For a person who takes part in nothing, the statement is empty."""
    tally.write(
        "2025-01-01 expense ann 9 for bob cy",
        "2025-01-02 payment bob 2 to ann",
        "2025-01-03 expense cy 4 for bob dee",
    )
    assert tally.lines("statement", "zoe") == []


@pytest.mark.functionality
def test_settle_until(tally):
    """With `--until`, every command leaves out the expenses and payments that are dated after
    that day.
    """
    tally.write(
        "2025-01-01 expense ann 9 for bob cy",
        "2025-01-02 payment bob 2 to ann",
        "2025-01-03 expense cy 4 for bob dee",
    )
    assert tally.lines("settle", "--until", "2025-01-01") == [
        "bob pays ann 4.50",
        "cy pays ann 4.50",
    ]


@pytest.mark.functionality
def test_statement_until(tally):
    """every command leaves out the expenses and payments that are dated after that day."""
    tally.write(
        "2025-01-01 expense ann 9 for bob cy",
        "2025-01-02 payment bob 2 to ann",
        "2025-01-03 expense cy 4 for bob dee",
    )
    assert tally.lines("statement", "bob", "--until", "2025-01-01") == [
        "2025-01-01 expense -4.50 -4.50"
    ]


@pytest.mark.functionality
def test_cut_off_goes_by_date_not_by_place(tally):
    """leaves out the expenses and payments that are dated after that day."""
    tally.write("2025-01-09 payment ann 1 to bob", "2025-01-02 payment ann 2 to bob")
    assert tally.lines("balances", "--until", "2025-01-05") == ["ann 2.00", "bob -2.00"]


@pytest.mark.functionality
def test_empty_json(tally):
    """No lines give an empty array."""
    tally.write("2025-01-01 expense ann 5 for ann")
    assert tally.json("settle") == []


@pytest.mark.functionality
def test_text_is_the_default(tally):
    """`--format text` is the default."""
    tally.write("2025-01-01 payment ann 1 to bob")
    assert tally.lines("balances", "--format", "text") == ["ann 1.00", "bob -1.00"]


@pytest.mark.error
def test_fault_after_the_cut_off(tally):
    """The whole journal is still checked, so a fault after the cut-off is reported as usual."""
    tally.write("2025-01-01 payment ann 1 to bob", "2025-01-09 expense ann 5 for bob=6")
    assert tally.fault("balances", "--until", "2025-01-02") == "book.txt:2: bad-split"


@pytest.mark.error
def test_fault_in_json(tally):
    """Faults are reported in the same way in both formats."""
    tally.write("2025-01-01 payment ann 1 to bob", "2025-01-02 expense cy 5 for @nobody")
    assert tally.fault("statement", "ann", "--format", "json") == "book.txt:2: unknown-group"
