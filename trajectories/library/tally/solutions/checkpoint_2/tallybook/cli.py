"""The command line."""

import argparse
import sys

from tallybook import reports
from tallybook.faults import Fault
from tallybook.ledger import Ledger
from tallybook.sources import read_journal

COMMANDS = {"balances": reports.balances, "settle": reports.settle}


def main():
    parser = argparse.ArgumentParser(description="Say who owes what.")
    parser.add_argument("command", choices=COMMANDS)
    parser.add_argument("journal")
    options = parser.parse_args()
    try:
        postings = Ledger(read_journal(options.journal)).postings
    except Fault as fault:
        print(fault, file=sys.stderr)
        return 1
    for line in COMMANDS[options.command](postings):
        print(line)
    return 0
