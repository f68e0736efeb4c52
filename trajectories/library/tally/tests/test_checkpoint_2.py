import pytest


def test_weights(tally):
    """The rest of the amount is divided in proportion to the weights"""
    tally.write("2025-01-01 expense cy 60 for ann*3 bob*2 cy")
    assert tally.lines("balances") == ["ann -30.00", "bob -20.00", "cy 50.00"]


def test_fixed_shares_come_first(tally):
    """Fixed shares are taken first."""
    tally.write("2025-01-01 expense dee 20 for ann bob=7.5 cy*4")
    assert tally.lines("balances") == ["ann -2.50", "bob -7.50", "cy -10.00", "dee 20.00"]


def test_group_stands_for_its_members(tally):
    """The group's members, in their order and with their weights, listed at this place"""
    tally.write("2025-01-01 group @flat ann*2 bob", "2025-01-02 expense dee 40 for @flat cy")
    assert tally.lines("balances") == ["ann -20.00", "bob -10.00", "cy -10.00", "dee 40.00"]


def test_settle_with_unequal_shares(tally):
    """A fixed share of exactly that amount"""
    tally.write("2025-01-01 expense ann 10 for bob=3 cy=7")
    assert tally.lines("settle") == ["cy pays ann 7.00", "bob pays ann 3.00"]


@pytest.mark.functionality
def test_largest_loss_gets_the_cent(tally):
    """Cents that are left over go one each to the people who lost most by that rounding."""
    tally.write("2025-01-01 expense dee 1 for ann*4 bob cy*2")
    assert tally.lines("balances") == ["ann -0.57", "bob -0.14", "cy -0.29", "dee 1.00"]


@pytest.mark.functionality
def test_equal_losses_follow_the_list(tally):
    """Between equal losses, the person listed first gets the cent."""
    tally.write("2025-01-01 group @pair cy bob", "2025-01-02 expense dee 0.04 for @pair ann")
    assert tally.lines("balances") == ["ann -0.01", "bob -0.01", "cy -0.02", "dee 0.04"]


@pytest.mark.functionality
def test_weights_of_huge_amounts_stay_exact(tally):
    """each share rounded down to a cent"""
    tally.write("2025-01-01 expense cy 100000000000000000000 for ann bob*2")
    assert tally.lines("balances") == [
        "ann -33333333333333333333.33",
        "bob -66666666666666666666.67",
        "cy 100000000000000000000.00",
    ]


@pytest.mark.functionality
def test_nothing_left_for_the_weights(tally):
    """The rest may be zero."""
    tally.write("2025-01-01 expense ann 5 for bob=5 cy")
    assert tally.lines("balances") == ["ann 5.00", "bob -5.00", "cy 0.00"]


@pytest.mark.functionality
def test_weight_on_a_group(tally):
    """The same, with each member's weight multiplied"""
    tally.write("2025-01-01 group @flat ann*2 bob", "2025-01-02 expense dee 70 for @flat*2 cy")
    assert tally.lines("balances") == ["ann -40.00", "bob -20.00", "cy -10.00", "dee 70.00"]


@pytest.mark.functionality
def test_group_defined_again(tally):
    """Defining a group again changes it for later entries only."""
    tally.write(
        "2025-01-01 group @flat ann bob",
        "2025-01-02 expense dee 2 for @flat",
        "2025-01-03 group @flat bob cy",
        "2025-01-04 expense dee 20 for @flat",
    )
    assert tally.lines("balances") == ["ann -1.00", "bob -11.00", "cy -10.00", "dee 22.00"]


@pytest.mark.functionality
def test_unused_group_lists_nobody(tally):
    """Being in a group does not by itself put a person in `balances`."""
    tally.write("2025-01-01 group @club cy dee", "2025-01-02 expense ann 1 for bob")
    assert tally.lines("balances") == ["ann 1.00", "bob -1.00"]


@pytest.mark.error
@pytest.mark.parametrize(
    "line", ["2025-01-01 expense ann 5 for bob*0 cy", "2025-01-01 group @flat bob*1.5"]
)
def test_bad_weight(tally, line):
    """That weight, which is a whole number above zero"""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-weight"


@pytest.mark.error
@pytest.mark.parametrize(
    "line", ["2025-01-01 expense ann 5 for bob=5.01 cy", "2025-01-01 expense ann 5 for bob=2 cy=2"]
)
def test_bad_split(tally, line):
    """Fixed shares add up to more than the amount, or to less when nobody has a weight"""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-split"


@pytest.mark.error
def test_group_defined_too_late(tally):
    """An expense uses a group that no earlier entry defines"""
    tally.write("2025-01-01 expense ann 5 for @flat", "2025-01-02 group @flat bob")
    assert tally.fault() == "book.txt:1: unknown-group"


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-01 expense ann 5 for bob=1.234 cy"])
def test_bad_fixed_share(tally, line):
    """A fixed share that is not a valid amount is `bad-amount`."""
    tally.write(line)
    assert tally.fault() == "book.txt:1: bad-amount"


@pytest.mark.error
@pytest.mark.parametrize(
    "line", ["2025-01-02 expense ann 5 for bob=1 @flat", "2025-01-02 group @club cy cy*2"]
)
def test_listed_twice(tally, line):
    """directly or through a group, is `duplicate-name`."""
    tally.write("2025-01-01 group @flat ann bob", line)
    assert tally.fault() == "book.txt:2: duplicate-name"


@pytest.mark.error
@pytest.mark.parametrize("line", ["2025-01-02 group @club cy=1", "2025-01-02 group @club @flat"])
def test_bad_member(tally, line):
    """A fixed share or another group among a group's members is `bad-entry`."""
    tally.write("2025-01-01 group @flat ann bob", line)
    assert tally.fault() == "book.txt:2: bad-entry"
