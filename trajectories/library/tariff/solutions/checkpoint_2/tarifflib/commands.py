"""What each command prints, and its exit code."""

from tarifflib.files import read_text
from tarifflib.names import Program
from tarifflib.orders import read_order
from tarifflib.pricing import Line, price, total
from tarifflib.statements import parse


def run_price(rules_path: str, order_path: str) -> int:
    program = _load(rules_path)
    if program.faults:
        raise min(program.faults)
    lines = price(program, read_order(order_path))
    print(*lines, Line("total", total(lines)), sep="\n")
    return 0


def _load(path: str) -> Program:
    return Program(list(parse(path, read_text(path))))
