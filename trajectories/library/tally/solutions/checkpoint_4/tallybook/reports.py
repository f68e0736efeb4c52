"""The rows that each command reports, in no particular format."""

from collections import Counter, defaultdict


def balances(postings):
    totals = _totals(postings)
    for name, currency in sorted((name, each) for each in totals for name in totals[each]):
        yield _row(currency, {"name": name}, amount=totals[currency][name])


def settle(postings):
    for currency, totals in sorted(_totals(postings).items()):
        for debtor, creditor, amount in _payments(totals):
            yield _row(currency, {"from": debtor, "to": creditor}, amount=amount)


def statement(postings, name):
    running = Counter()
    for date, kind, currency, changes in postings:
        if name in changes:
            running[currency] += changes[name]
            labels = {"date": date.isoformat(), "kind": kind}
            yield _row(currency, labels, change=changes[name], balance=running[currency])


def _row(currency, labels, **amounts):
    figures = {key: currency.format(units) for key, units in amounts.items()}
    return labels | figures | {"currency": currency.code or None}


def _totals(postings):
    totals = defaultdict(Counter)
    for posting in postings:
        totals[posting.currency].update(posting.changes)
    return totals


def _payments(totals):
    left = dict(sorted(totals.items()))
    while any(left.values()):
        debtor, creditor = min(left, key=left.get), max(left, key=left.get)
        amount = min(-left[debtor], left[creditor])
        left[debtor] += amount
        left[creditor] -= amount
        yield debtor, creditor, amount
