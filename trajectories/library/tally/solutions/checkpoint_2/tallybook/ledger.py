"""Work out what each entry does to people's balances."""

import datetime
from typing import NamedTuple

from tallybook.entries import Group, Transfer
from tallybook.faults import at, require
from tallybook.splitting import require_distinct, split


class Posting(NamedTuple):
    date: datetime.date
    kind: str
    changes: dict


class Ledger:
    def __init__(self, records):
        self.postings = []
        self._groups = {}
        for place, entry, date in records:
            with at(place):
                self._apply(entry, date)

    def _apply(self, entry, date):
        match entry:
            case Group(name, members):
                require_distinct(members)
                self._groups[name] = members
            case Transfer():
                transfer = entry._replace(shares=list(self._expand(entry.shares)))
                self.postings.append(Posting(date, entry.kind, _changes(transfer)))

    def _expand(self, shares):
        for share in shares:
            if not share.name.startswith("@"):
                yield share
                continue
            require(share.name in self._groups, "unknown-group")
            for member in self._groups[share.name]:
                yield member._replace(weight=member.weight * share.weight)


def _changes(transfer):
    changes = {name: -share for name, share in split(transfer.amount, transfer.shares).items()}
    changes[transfer.payer] = changes.get(transfer.payer, 0) + transfer.amount
    return changes
