"""The command line."""

import argparse
import datetime
import sys

from tallybook import reports
from tallybook.faults import Fault
from tallybook.ledger import Ledger
from tallybook.output import render
from tallybook.sources import read_journal


def main():
    options = _parser().parse_args()
    try:
        rows = _report(read_journal(options.journal), options)
    except Fault as fault:
        print(fault, file=sys.stderr)
        return 1
    sys.stdout.write(render(options.command, rows, options.format))
    return 0


def _report(records, options):
    Ledger(records)  # Faults after the cut-off are reported too.
    ledger = Ledger(record for record in records if record.date <= options.until)
    postings = ledger.postings
    if options.command == "statement":
        return reports.statement(postings, ledger.people.current(options.name))
    return reports.balances(postings) if options.command == "balances" else reports.settle(postings)


def _parser():
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("journal")
    common.add_argument("--until", type=datetime.date.fromisoformat, default=datetime.date.max)
    common.add_argument("--format", choices=["text", "json"], default="text")
    parser = argparse.ArgumentParser(description="Say who owes what.")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("balances", parents=[common])
    commands.add_parser("settle", parents=[common])
    commands.add_parser("statement", parents=[common]).add_argument("name")
    return parser
