
import pytest

def test_multiply(calc):
    assert calc("mul", "2", "3") == "6"

@pytest.mark.error
def test_nonsense(calc):
    assert calc("mul", "two") == "?"
