"""The command line."""

import argparse
import sys
from pathlib import Path

from sluicelib.commands import run
from sluicelib.faults import Fault
from sluicelib.pipeline import Pipeline


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["run"])
    parser.add_argument("pipeline", type=Path)
    arguments = parser.parse_args()
    try:
        lines = run(Pipeline(arguments.pipeline))
    except Fault as fault:
        print(fault, file=sys.stderr)
        return fault.exit_code
    print(*lines, sep="\n")
    return 0
