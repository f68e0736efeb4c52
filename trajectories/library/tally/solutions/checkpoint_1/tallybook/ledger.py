"""Work out what each entry does to people's balances."""

import datetime
from typing import NamedTuple

from tallybook.faults import at
from tallybook.splitting import split


class Posting(NamedTuple):
    date: datetime.date
    kind: str
    changes: dict


def post(records):
    postings = []
    for place, entry, date in records:
        with at(place):
            postings.append(Posting(date, entry.kind, _changes(entry)))
    return postings


def _changes(transfer):
    changes = {name: -share for name, share in split(transfer.amount, transfer.people).items()}
    changes[transfer.payer] = changes.get(transfer.payer, 0) + transfer.amount
    return changes
