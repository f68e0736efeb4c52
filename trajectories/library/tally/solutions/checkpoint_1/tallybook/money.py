"""Amounts are whole numbers of cents, so every calculation is exact."""

import re

from tallybook.faults import require


def parse_amount(word):
    match = re.fullmatch(r"([0-9]+)(?:\.([0-9]{1,2}))?", word)
    require(match, "bad-amount")
    cents = int(match[1] + (match[2] or "").ljust(2, "0"))
    require(cents > 0, "bad-amount")
    return cents


def format_amount(cents):
    whole, fraction = divmod(abs(cents), 100)
    return f"{'-' if cents < 0 else ''}{whole}.{fraction:02}"
