
import pytest

def test_add(calc):
    assert calc("add", "2", "3") == "5"

@pytest.mark.functionality
def test_negative(calc):
    assert calc("add", "2", "-3") == "-1"
