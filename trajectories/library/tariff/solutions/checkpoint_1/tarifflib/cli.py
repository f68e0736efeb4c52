"""The command line."""

import argparse
import sys

from tarifflib.commands import run_price
from tarifflib.faults import Fault


def main() -> int:
    options = _parser().parse_args()
    try:
        return run_price(options.rules, options.order)
    except Fault as fault:
        print(fault, file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description="Price an order by a file of rules.")
    commands = parser.add_subparsers(dest="command", required=True)
    price = commands.add_parser("price")
    price.add_argument("rules")
    price.add_argument("order")
    return parser
