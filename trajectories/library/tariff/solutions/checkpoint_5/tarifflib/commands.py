"""What each command prints, and its exit code."""

from tarifflib.files import read_text
from tarifflib.inference import Inference
from tarifflib.names import Program
from tarifflib.orders import read_order
from tarifflib.pricing import Line, price, total
from tarifflib.statements import parse
from tarifflib.values import Unknown


def run_price(rules_path: str, order_path: str) -> int:
    program = _load(rules_path)
    if program.faults:
        raise min(program.faults)
    lines = price(program, read_order(order_path))
    amount = total(lines)
    print(*lines, Line("total", amount), sep="\n")
    return 3 if isinstance(amount, Unknown) else 0


def run_check(rules_path: str) -> int:
    inference = Inference(_load(rules_path))
    if inference.faults:
        print(*sorted(inference.faults), sep="\n")
        return 1
    print(*(f"{name}: {found}" for name, found in sorted(inference.types.items())), "ok", sep="\n")
    return 0


def _load(path: str) -> Program:
    return Program(list(parse(path, read_text(path))))
