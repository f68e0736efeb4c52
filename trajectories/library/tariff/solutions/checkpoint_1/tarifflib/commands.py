"""What each command prints, and its exit code."""

from tarifflib.files import read_text
from tarifflib.names import name_faults
from tarifflib.orders import read_order
from tarifflib.pricing import Line, price, total
from tarifflib.statements import parse


def run_price(rules_path: str, order_path: str) -> int:
    rules = list(parse(rules_path, read_text(rules_path)))
    if faults := list(name_faults(rules)):
        raise min(faults)
    lines = price(rules, read_order(order_path))
    print(*lines, Line("total", total(lines)), sep="\n")
    return 0
