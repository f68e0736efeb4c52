import pytest


def test_the_commonest_comes_first(wordcount):
    shown = wordcount("top", "lighthouse watchtower watchtower").stdout
    assert shown == "watchtower 2\nlighthouse 1\n"


@pytest.mark.functionality
def test_equal_counts_are_in_order(wordcount):
    assert wordcount("top", "watchtower lighthouse").stdout == "lighthouse 1\nwatchtower 1\n"
