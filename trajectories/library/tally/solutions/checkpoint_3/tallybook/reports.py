"""The lines that each command prints."""

from collections import Counter, defaultdict


def balances(postings):
    totals = _totals(postings)
    for name, currency in sorted((name, each) for each in totals for name in totals[each]):
        yield f"{name} {currency.format(totals[currency][name])}{currency.code}"


def settle(postings):
    for currency, totals in sorted(_totals(postings).items()):
        for debtor, creditor, amount in _payments(totals):
            yield f"{debtor} pays {creditor} {currency.format(amount)}{currency.code}"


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
