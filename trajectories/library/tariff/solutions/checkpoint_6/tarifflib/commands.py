"""What each command prints, and its exit code."""

from collections import defaultdict
from datetime import date

from tarifflib.editions import Edition, every_edition
from tarifflib.faults import Fault
from tarifflib.inference import Inference
from tarifflib.kinds import common_type
from tarifflib.names import Program
from tarifflib.orders import read_order
from tarifflib.pricing import Line, price, total
from tarifflib.values import Unknown


def run_price(rules_path: str, order_path: str, day: date | None) -> int:
    program = Program(Edition(rules_path, day).statements)
    if program.faults:
        raise min(program.faults)
    lines = price(program, read_order(order_path))
    amount = total(lines)
    print(*lines, Line("total", amount), sep="\n")
    return 3 if isinstance(amount, Unknown) else 0


def run_check(rules_path: str, day: date | None) -> int:
    faults: set[Fault] = set()
    types = defaultdict(set)
    for edition in [Edition(rules_path, day)] if day else every_edition(rules_path):
        inference = Inference(Program(edition.statements))
        faults |= inference.faults
        for name, found in inference.types.items():
            types[name].add(found)
    if faults:
        print(*sorted(faults), sep="\n")
        return 1
    print(*(f"{name}: {common_type(types[name])}" for name in sorted(types)), "ok", sep="\n")
    return 0
