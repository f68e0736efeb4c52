"""Work out what each entry does to people's balances."""

import datetime
from typing import NamedTuple

from tallybook.entries import Group, Transfer
from tallybook.faults import at, require
from tallybook.money import HOME, Currency
from tallybook.splitting import require_distinct, split


class Posting(NamedTuple):
    date: datetime.date
    kind: str
    currency: Currency
    changes: dict


class Ledger:
    def __init__(self, records):
        self.postings = []
        self._groups = {}
        self._currencies = {HOME.code: HOME}
        for place, entry, date in records:
            with at(place):
                self._apply(entry, date)

    def _apply(self, entry, date):
        match entry:
            case Group(name, members):
                require_distinct(members)
                self._groups[name] = members
            case Currency(code):
                require(code not in self._currencies, "duplicate-currency")
                self._currencies[code] = entry
            case Transfer():
                transfer = entry._replace(shares=list(self._expand(entry.shares)))
                self.postings.append(self._post(transfer, date))

    def _expand(self, shares):
        for share in shares:
            if not share.name.startswith("@"):
                yield share
                continue
            require(share.name in self._groups, "unknown-group")
            for member in self._groups[share.name]:
                yield member._replace(weight=member.weight * share.weight)

    def _post(self, transfer, date):
        require(transfer.code in self._currencies, "unknown-currency")
        currency = self._currencies[transfer.code]
        amount = currency.parse(transfer.amount)
        changes = {name: -part for name, part in split(amount, transfer.shares, currency).items()}
        changes[transfer.payer] = changes.get(transfer.payer, 0) + amount
        return Posting(date, transfer.kind, currency, changes)
