"""The command line."""

import argparse
import sys
from pathlib import Path

from sluicelib.commands import Run, check
from sluicelib.faults import Fault
from sluicelib.pipeline import Pipeline


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["run", "check"])
    parser.add_argument("pipeline", type=Path)
    parser.add_argument("--state")
    arguments = parser.parse_args()
    try:
        pipeline = Pipeline(arguments.pipeline)
        checking = arguments.command == "check"
        lines = check(pipeline) if checking else Run(pipeline, arguments.state).execute()
    except Fault as fault:
        print(fault, file=sys.stderr)
        return fault.exit_code
    print(*lines, sep="\n")
    return 0
