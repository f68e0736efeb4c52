"""The lines that each command prints."""

from collections import Counter

from tallybook.money import format_amount


def balances(postings):
    for name, amount in sorted(_totals(postings).items()):
        yield f"{name} {format_amount(amount)}"


def settle(postings):
    for debtor, creditor, amount in _payments(_totals(postings)):
        yield f"{debtor} pays {creditor} {format_amount(amount)}"


def _totals(postings):
    totals = Counter()
    for posting in postings:
        totals.update(posting.changes)
    return totals


def _payments(totals):
    left = dict(sorted(totals.items()))
    while any(left.values()):
        debtor, creditor = min(left, key=left.get), max(left, key=left.get)
        amount = min(-left[debtor], left[creditor])
        left[debtor] += amount
        left[creditor] -= amount
        yield debtor, creditor, amount
