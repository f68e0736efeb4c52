"""The command line."""

import argparse
import sys

from pinionlib import commands
from pinionlib.faults import Fault

# The search goes one call deeper for each requirement.
RECURSION_LIMIT = 100_000


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pinion")
    subparsers = parser.add_subparsers(required=True)
    subparsers.add_parser("resolve").set_defaults(run=commands.resolve)
    return parser


def main() -> int:
    sys.setrecursionlimit(RECURSION_LIMIT)
    arguments = vars(_parser().parse_args())
    run = arguments.pop("run")
    try:
        lines = run(**arguments)
    except Fault as fault:
        print(fault, file=sys.stderr)
        return fault.status
    for line in lines:
        print(line)
    return 0
