"""Divide an amount without losing a cent."""

from tallybook.faults import require


def split(amount, people):
    require(len(set(people)) == len(people), "duplicate-name")
    share, leftover = divmod(amount, len(people))
    return {name: share + (position < leftover) for position, name in enumerate(people)}
