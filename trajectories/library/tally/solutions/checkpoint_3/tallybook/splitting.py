"""Divide an amount without losing a unit."""

from tallybook.faults import require


def require_distinct(shares):
    require(len({share.name for share in shares}) == len(shares), "duplicate-name")


def split(amount, shares, currency):
    require_distinct(shares)
    fixed = {share.name: currency.parse(share.fixed) for share in shares if not share.weight}
    weights = {share.name: share.weight for share in shares if share.weight}
    rest = amount - sum(fixed.values())
    require(rest >= 0 if weights else rest == 0, "bad-split")
    return fixed | _by_largest_remainder(rest, weights)


def _by_largest_remainder(amount, weights):
    total = sum(weights.values())
    parts = {name: amount * weight // total for name, weight in weights.items()}
    by_loss = sorted(weights, key=lambda name: -(amount * weights[name] % total))
    for name in by_loss[: amount - sum(parts.values())]:
        parts[name] += 1
    return parts
