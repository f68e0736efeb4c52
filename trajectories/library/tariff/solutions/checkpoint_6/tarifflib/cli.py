"""The command line."""

import argparse
import sys

from tarifflib.commands import run_check, run_price
from tarifflib.faults import Fault, Place
from tarifflib.periods import parse_date


def main() -> int:
    options = _parser().parse_args()
    try:
        day = None if options.on is None else parse_date(options.on, Place("--on"))
        if options.command == "check":
            return run_check(options.rules, day)
        return run_price(options.rules, options.order, day)
    except Fault as fault:
        print(fault, file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Price an order by a file of rules.")
    commands = parser.add_subparsers(dest="command", required=True)
    price = commands.add_parser("price")
    for command in (price, commands.add_parser("check")):
        command.add_argument("rules")
        command.add_argument("--on", metavar="DATE")
    price.add_argument("order")
    return parser
